package haizea.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    /** What each module may use. Everything points toward the slot table, and no adapter knows another. */
    private static final Map<String, List<String>> MAY_USE = Map.of(
            "slot-table",
            List.of("slottable"),
            "haizea-core",
            List.of("slottable", "core"),
            "config",
            List.of("slottable", "core", "config"),
            "enactment-sim",
            List.of("slottable", "core", "config", "sim"),
            "examples",
            List.of("slottable", "core", "config"),
            "xmlrpc",
            List.of("xmlrpc"),
            "enactment",
            List.of("slottable", "core", "config", "enactment"),
            "enactment-libvirt",
            List.of("slottable", "core", "config", "enactment", "libvirt"),
            "enactment-opennebula",
            List.of("slottable", "core", "config", "enactment", "xmlrpc", "opennebula"),
            "haizea-server",
            List.of("slottable", "core", "config", "enactment", "xmlrpc", "server"));

    private static List<String> matches(String module, String pattern) throws IOException {
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Pattern.compile(pattern, Pattern.MULTILINE)
                        .matcher(Files.readString(file))
                        .results()
                        .forEach(match -> found.add(match.group(1)));
            }
        }
        return found;
    }

    @Test
    void dependenciesPointTowardTheSlotTable() throws IOException {
        List<String> modules = Pattern.compile("<module>(.*)</module>")
                .matcher(Files.readString(Path.of("../pom.xml")))
                .results()
                .map(match -> match.group(1))
                .filter(module -> !module.equals("tools"))
                .toList();

        assertThat(MAY_USE).containsOnlyKeys(modules);
        for (String module : modules) {
            assertThat(matches(module, "^(?:package|import|import static) haizea\\.(\\w+)"))
                    .as(module)
                    .isNotEmpty()
                    .isSubsetOf(MAY_USE.get(module));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"slot-table", "haizea-core"})
    void theEngineHasNoClockAndDoesNoIo(String module) throws IOException {
        assertThat(matches(module, "(java\\.(io|nio|net|time)\\.|System\\.(out|err|nanoTime|currentTimeMillis))"))
                .isEmpty();
    }
}
