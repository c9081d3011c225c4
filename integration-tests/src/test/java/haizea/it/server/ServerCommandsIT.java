package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import haizea.it.support.Certificates;
import haizea.it.support.Project;
import haizea.it.support.RunningSite;
import haizea.it.support.ServerFolder;
import haizea.it.support.Terminal;
import haizea.tools.benchmark.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ServerCommandsIT {
    private ServerFolder site;

    @BeforeEach
    void configure(@TempDir Path home) throws IOException {
        site = new ServerFolder(home).configure("2 CPU:100 Memory:1024", "");
    }

    @Test
    void aDaemonServesTheCommandsUntilItIsStopped() throws Exception {
        Terminal started = site.run("haizea", "-c", "server.conf");
        String url = started.out().replaceAll("(?s).* at (\\S+)\n.*", "$1");
        try {
            assertThat(site.home().resolve(".haizea/haizea.pid"))
                    .hasContent(started.out().replaceAll("(?s).*pid (\\d+).*", "$1"));
            assertThat(site.run("haizea", "-c", "server.conf").err()).contains("a server is already running");
            assertThat(site.run("haizea", "--fg", "-c", "server.conf").err()).contains("another server is using it");
            useTheClients(url);
            assertThat(site.run("haizea-backup", "copy").out()).startsWith("Copied 5 leases, 1 unfinished");
        } finally {
            assertThat(site.run("haizea", "--stop").status()).isZero();
        }

        assertThat(site.home().resolve(".haizea/haizea.pid")).doesNotExist();
        assertThat(site.home().resolve(".haizea/haizea.log"))
                .content()
                .contains("Lease #1 has been cancelled.", "End summary");
        assertThat(site.run("haizea-list-leases", "-s", url).err())
                .startsWith("haizea-list-leases: no server answers at " + url);
        assertThat(site.run("haizea", "--stop").err()).contains("no daemon is running");
    }

    private void useTheClients(String url) throws Exception {
        assertThat(site.run("haizea-request-lease", "-s", url, "-t", "2100-01-01T12:00Z", "-d", "2h30m", "-n", 2)
                        .out())
                .startsWith("Lease submitted correctly.\nLease ID: 1\nIt starts at 2100-01-0");
        Terminal clash = site.run(
                "haizea-request-lease", "-s", url, "-t", "2100-01-01 14:00+01:00", "-d", "00:10:00", "-c", "0.5");
        assertThat(clash.status()).isEqualTo(2);
        assertThat(clash.out()).contains("Lease ID: 2\nIt was rejected: there is room for 0 of 1 VMs");
        Files.writeString(site.home().resolve("a.xml"), ServerFolder.lease(1, "<now/>", 3600));
        assertThat(site.run("haizea-request-lease", "-s", url, "-f", "a.xml", "--json")
                        .out())
                .startsWith("{\"id\":3,\"type\":\"Immediate\",\"state\":\"Active\"");
        assertThat(site.run("haizea-request-lease", "-s", url, "-d", "1h", "-m", 4096)
                        .out())
                .contains("no host has more than 1024");
        assertThat(site.run("haizea-cancel-lease", "-s", url, "-l", 1).status()).isZero();
        assertThat(site.run("haizea-cancel-lease", "-s", url, "-l", 9))
                .isEqualTo(new Terminal(1, "", "haizea-cancel-lease: there is no lease 9\n"));
        assertThat(site.run("haizea-list-leases", "-s", url).out()).isEqualTo("""
                 ID  Type       State   Starting time  Duration     Nodes
                 3   Immediate  Active  Now            01:00:00.00  1
                """);
        assertThat(site.run("haizea-cancel-lease", "-s", url, "-l", 3, "-l", 4).err())
                .contains("--lease is given twice");
        assertThat(site.run("haizea-request-lease", "-s", url, "-d", "1h", "-n", 2, "--deadline", "+90m")
                        .out())
                .contains("the earliest deadline that would be accepted is");
        assertThat(site.run("haizea-show-queue", "-s", url).out()).isEqualTo("Queue is empty.\n");
        assertThat(site.run("haizea-list-hosts", "-s", url).out()).contains(" 2   simul-2   100   1024\n");
    }

    @Test
    void overTlsTheCommandsFindTheirTokenAndCheckTheCertificate() throws Exception {
        Certificates.writeIn(site.home());
        site.configure("2 CPU:100 Memory:1024", "tls-certificate: cert.pem\ntls-key: key.pem");
        String token = site.run("haizea-token", "create", "ann").out().strip();
        assertThat(Files.getPosixFilePermissions(site.home().resolve(".haizea/token")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        try (ServerUnderTest server = site.start()) {
            String url = "https://localhost:" + server.url().getPort();
            String asAnn = url.replace("//", "//ann:" + token + "@");

            assertThat(site.run("haizea-request-lease", "-s", url, "--ca-file", "cert.pem", "-d", "1h", "--json")
                            .out())
                    .contains("\"user\":\"admin\"");
            assertThat(site.run("haizea-list-leases", "-s", url).err()).contains("no secure connection");
            assertThat(site.run("haizea-cancel-lease", "-s", asAnn, "--ca-file", "cert.pem", "-l", 1)
                            .err())
                    .contains("belongs to another user");
            assertThat(site.run("haizea-token", "list").out()).containsPattern("ann +user");
            assertThat(site.run("haizea-list-hosts", asAnn).err())
                    .contains("unexpected argument")
                    .doesNotContain(token.substring(0, 12));
            assertThat(site.run("haizea-token", "revoke", token).out()).isEqualTo("Revoked 1 token.\n");
            assertThat(site.run("haizea-list-hosts", "-s", asAnn, "--ca-file", "cert.pem", "-D")
                            .err())
                    .contains("needs a valid token")
                    .doesNotContain(token);
            assertThat(server.stop()).isZero();
        }

        Certificates.writePem(
                site.home().resolve("key.pem"),
                "PRIVATE KEY",
                java.security.KeyPairGenerator.getInstance("EC")
                        .generateKeyPair()
                        .getPrivate()
                        .getEncoded());
        assertThat(site.run("haizea", "--fg", "-c", "server.conf").err())
                .contains("tls-key is not the key of tls-certificate");
    }

    @Test
    void pythonsClientWorksWithATokenInItsUrl() throws Exception {
        assumeTrue(
                Terminal.launch(site.home(), "sh", "-c", "command -v python3").status() == 0,
                "Python 3 is not installed");
        String token = site.run("haizea-token", "create", "7").out().strip();
        String script = """
                import sys, xmlrpc.client, xml.etree.ElementTree as tree
                server = xmlrpc.client.ServerProxy(sys.argv[1], allow_none=True)
                ids = [server.create_lease(sys.argv[2]) for _ in range(300)]
                print(ids[-1], len(server.get_queue()), tree.fromstring(server.get_leases()[0]).get('user'))
                try:
                    server.cancel_lease(999)
                except xmlrpc.client.Fault as fault:
                    print(fault.faultCode, fault.faultString)
                """;

        try (ServerUnderTest server = site.start()) {
            String url = server.url().toString().replace("//", "//7:" + token + "@");

            assertThat(Terminal.launch(site.home(), "python3", "-c", script, url, ServerFolder.lease(2, "", 3600)))
                    .isEqualTo(new Terminal(0, "300 298 7\n404 there is no lease 999\n", ""));
        }
    }

    @Test
    void aZoneGivenAsAPathKeepsItsSummerTimeInTheServerAndTheCommands() throws Exception {
        Path madrid = Path.of("/usr/share/zoneinfo/Europe/Madrid");
        assumeTrue(Files.exists(madrid), "tzdata is not installed");
        String zone = ":" + Files.copy(madrid, site.home().resolve("localtime"));
        try (RunningSite server = new RunningSite(site.home(), "[simulation]\nresources: 1 CPU:100 Memory:1024")
                .with("TZ", zone)
                .start()) {
            for (String[] start :
                    new String[][] {{"2040-07-01T14:00", ":00+02:00"}, {"2040-01-01T14:00", ":00+01:00"}}) {
                Terminal asked = Terminal.launch(
                        site.home(),
                        "env",
                        "TZ=" + zone,
                        Project.ROOT + "/bin/haizea-request-lease",
                        "-s",
                        server.url(),
                        "-t",
                        start[0],
                        "-d",
                        "1h",
                        "--json");

                assertThat(asked.out()).contains("\"start\":\"" + start[0] + start[1]);
            }
        }
    }

    @Test
    void theBenchmarkRunsAndCleansUp() throws Exception {
        assertThat(site.run("haizea-benchmark", "server", "--live", 1000, "--finished", 2000)
                        .out())
                .contains("a second", "2000 finished leases");
        assertThat(site.run("haizea-benchmark", "deadlines", "--trace", Project.ROOT + "/config/samples/lab-day.lwf")
                        .out())
                .contains("as 6 deadline leases");
        assertThat(site.home().toFile().list()).noneMatch(name -> name.startsWith("haizea-benchmark"));
    }
}
