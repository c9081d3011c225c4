package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import haizea.core.reason.ReasonCode;
import haizea.it.support.Project;
import haizea.it.support.RunningSite;
import haizea.it.support.Terminal;
import haizea.server.engine.Refusal;
import haizea.tools.cli.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openapitools.codegen.DefaultGenerator;
import org.openapitools.codegen.config.CodegenConfigurator;

/** The OpenAPI document of a real server, as a generator and a reader of docs/api.md meet it. */
class GeneratedClientIT {
    @TempDir
    static Path folder;

    private static RunningSite site;
    private static Path document;
    private static String manual;

    @BeforeAll
    static void start() throws Exception {
        site = new RunningSite(folder.resolve("home"), "[simulation]\nresources: 4 CPU:100 Memory:1024 GPU:1").start();
        document = folder.resolve("openapi.json");
        PathUtils.copyFile(URI.create(site.url() + "/api/v1/openapi.json").toURL(), document);
        manual = Files.readString(Project.ROOT.resolve("docs/api.md"));
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void aGeneratedClientCompilesAndRunsTheManualsExample() throws Exception {
        CodegenConfigurator settings = new CodegenConfigurator()
                .setGeneratorName("java")
                .setGlobalProperties(
                        Map.of("apiDocs", "false", "apiTests", "false", "modelDocs", "false", "modelTests", "false"))
                .setInputSpec(document.toString())
                .setOutputDir(folder.resolve("client").toString());
        for (String property : StringUtils.substringBetween(manual, "--additional-properties ", "\n")
                .split(",", -1)) {
            settings.addAdditionalProperty(
                    StringUtils.substringBefore(property, "="), StringUtils.substringAfter(property, "="));
        }
        Path example = Files.writeString(
                folder.resolve("Example.java"), StringUtils.substringBetween(manual, "```java\n", "```"));
        Stream<String> sources = new DefaultGenerator()
                .opts(settings.toClientOptInput()).generate().stream()
                        .map(File::toString)
                        .filter(name -> name.matches(".*/src/main/.*\\.java"));
        String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
        StringWriter errors = new StringWriter();

        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        new PrintWriter(errors),
                        new PrintWriter(errors),
                        Stream.concat(
                                        Stream.of(
                                                "-proc:none",
                                                "-cp",
                                                classPath,
                                                "-d",
                                                folder.toString(),
                                                example.toString()),
                                        sources)
                                .toArray(String[]::new));

        assertThat(status).as(errors.toString()).isZero();
        Terminal run = Terminal.launch(folder, Jvm.java(), "-cp", classPath, "Example", site.url());
        assertThat(run.out()).as(run.err()).isEqualTo(StringUtils.substringBetween(manual, "```text\n", "```"));
    }

    @Test
    void operationsHaveIdsAndFieldsHaveTypes() throws IOException {
        JsonNode api = new ObjectMapper().readTree(document.toFile());

        assertThat(api.findValuesAsText("operationId"))
                .hasSameSizeAs(api.findValues("responses"))
                .doesNotHaveDuplicates();
        assertThat(api.findParents("type"))
                .filteredOn(schema -> schema.get("type").asText().equals("object"))
                .isNotEmpty()
                .allMatch(schema -> schema.has("properties")
                        || schema.path("additionalProperties").has("type"));
        assertThat(api.at("/components/schemas/Decision/required"))
                .map(JsonNode::asText)
                .contains("state", "reason_code", "history")
                .doesNotContain("occurrences");
        assertThat(api.at("/paths/~1maintenance/post").findValue("schema").get("required"))
                .map(JsonNode::asText)
                .containsExactly("hosts");
    }

    @Test
    void theManualListsEveryCode() {
        assertThat(manual)
                .contains(Stream.of(Refusal.Kind.values())
                        .map(kind -> "| `" + kind.code() + "` | " + kind.status() + " |")
                        .toList())
                .contains(Stream.of(ReasonCode.values())
                        .filter(code -> code != ReasonCode.NONE)
                        .map(code -> "`" + code.id() + "`")
                        .toList());
    }
}
