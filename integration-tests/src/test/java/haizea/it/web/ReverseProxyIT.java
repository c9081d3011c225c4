package haizea.it.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import haizea.it.support.Certificates;
import haizea.it.support.RunningSite;
import haizea.it.support.Waiting;
import haizea.server.access.Caller;
import haizea.server.access.TokenFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

@Timeout(240)
@EnabledIf("haizea.it.web.Nginx#isInstalled")
class ReverseProxyIT {
    @TempDir
    static Path certificates;

    private Path home;
    private RunningSite site;
    private Nginx nginx;

    @BeforeAll
    static void makeTheCertificate() throws Exception {
        Certificates.writeIn(certificates);
    }

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        home = folder;
        site = new RunningSite(home, "[simulation]\nresources: 2 CPU:100 Memory:4096").start();
        nginx = new Nginx(certificates, site.url(), "");
    }

    @AfterEach
    void stop() {
        site.close();
        if (nginx != null) {
            nginx.close();
        }
    }

    private String newToken() throws IOException {
        return new TokenFile(home.resolve(".haizea/tokens")).create(new Caller("ann", false));
    }

    /** A command through the proxy, with its errors in its output. */
    private Process launch(String token, String name, String... arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of("../bin/haizea-" + name).toAbsolutePath().toString())
                .redirectErrorStream(true);
        command.command().addAll(List.of(arguments));
        command.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "HAIZEA_SERVER",
                        nginx.url(),
                        "HAIZEA_CA_FILE",
                        certificates + "/cert.pem",
                        "HAIZEA_TOKEN",
                        token));
        return command.start();
    }

    private String run(String token, String name, String... arguments) throws IOException {
        return new String(launch(token, name, arguments).getInputStream().readAllBytes(), UTF_8);
    }

    /** With the defaults of nginx before 1.29.7, with those from then on, and as people set it up for streams. */
    @ParameterizedTest
    @CsvSource({"1.0, close", "1.1, ''", "1.1, close", "1.1, upgrade"})
    void aServerWithoutTokensLetsNobodyInThroughTheProxy(String version, String connection) throws Exception {
        assumeTrue(
                version.equals("1.0") || System.getProperty("user.name").equals("root"),
                "only root can start nginx under an account of its own");
        nginx.close();
        nginx = new Nginx(
                certificates,
                site.url(),
                "proxy_http_version %s; proxy_set_header Connection '%s';".formatted(version, connection));
        assertThat(run("", "request-lease", "-d", "1h")).contains("token");
        assertThat(run("", "list-leases")).contains("token");
        assertThat(site.run("request-lease", "-d", "1h")).contains("Lease ID: 1");
    }

    @Test
    void theCommandsXmlRpcAndTheEventStreamWorkUnderASubPath() throws Exception {
        String token = newToken();
        assertThat(run(token, "request-lease", "-d", "1h", "--json")).contains("\"user\":\"ann\"");
        Process watcher = launch(token, "watch-events", "--after", "0");
        try {
            BufferedReader events = watcher.inputReader(UTF_8);
            awaitLine(events, "started  lease 1");

            assertThat(run(token, "cancel-lease", "-l", "1", "-D"))
                    .contains("cancel_lease[1]")
                    .doesNotContain("Exception");

            awaitLine(events, "ended  lease 1");
        } finally {
            watcher.destroy();
        }
        site.close();
        assertThat(run(token, "list-leases")).contains("the proxy at " + nginx.url() + " gets no answer");
    }

    /** Events that the proxy held back would fill its buffer only long after the wait has given up. */
    private static void awaitLine(BufferedReader lines, String text) throws Exception {
        Waiting.until(
                "a line has " + text, () -> lines.ready() && lines.readLine().contains(text));
    }

    @Test
    @EnabledIf("haizea.it.web.Browser#isInstalled")
    void thePageSignsInAndBooksUnderASubPath() throws Exception {
        String token = newToken();
        try (Browser page = new Browser(home)) {
            page.open(nginx.url());
            page.type("#sign-in input", token + Keys.ENTER);
            page.awaitText("#preview[aria-busy=false]", "Would start now");
            page.type("[name=name]", "mine" + Keys.ENTER);

            page.awaitText("[data-fact=User]", "ann");
            assertThat(page.errors()).isEmpty();
        }
    }
}
