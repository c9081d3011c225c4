package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.Certificates;
import haizea.it.support.Project;
import haizea.it.support.ServerFolder;
import haizea.it.support.Terminal;
import haizea.it.support.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A daemon with TLS, whose files change under it. */
class ReloadIT {
    @TempDir
    static Path certificates;

    private Path home;
    private ServerFolder site;
    private String url;

    @BeforeAll
    static void makeCertificates() throws Exception {
        Certificates.writeIn(certificates.resolve("old"));
        Certificates.writeIn(certificates.resolve("new"));
    }

    /** Under nohup, which leaves SIGHUP ignored for the daemon too. */
    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        home = folder;
        site = new ServerFolder(home);
        install("old", "cert.pem");
        install("old", "key.pem");
        configure(home, "");
        String started = Terminal.launch(home, "nohup", Project.ROOT + "/bin/haizea", "-c", "server.conf")
                .out();
        url = started.replaceAll("(?s).* at https://\\S+(:\\d+)\n.*", "https://localhost$1");
    }

    @AfterEach
    void stop() throws Exception {
        assertThat(site.run("haizea", "--stop").status()).isZero();
    }

    private void install(String pair, String file) throws IOException {
        Files.copy(certificates.resolve(pair).resolve(file), home.resolve(file), StandardCopyOption.REPLACE_EXISTING);
    }

    private void configure(Path pair, String more) throws IOException {
        site.configure(
                "4 CPU:100 Memory:1024",
                "tls-certificate: %s/cert.pem\ntls-key: %1$s/key.pem\n%s".formatted(pair, more));
    }

    private Path log() {
        return home.resolve(".haizea/haizea.log");
    }

    private void awaitLog(String text) throws Exception {
        Waiting.until(
                "the log says " + text,
                () -> Files.exists(log()) && Files.readString(log()).contains(text));
    }

    private void hangUp() throws Exception {
        assertThat(Terminal.launch(home, "sh", "-c", "kill -HUP $(cat .haizea/haizea.pid)")
                        .status())
                .isZero();
    }

    /** What a client says that trusts only this certificate. */
    private String askForTwoVms(String pair) {
        Terminal asked = Terminal.run(
                "haizea-request-lease",
                "-s",
                url,
                "--ca-file",
                certificates.resolve(pair + "/cert.pem"),
                "-d",
                "1h",
                "-n",
                2);
        return asked.out() + asked.err();
    }

    @Test
    void sighupTakesTheCertificateAndLimitsTogetherOrNotAtAllAndReopensTheLog() throws Exception {
        Path rotated = Files.move(log(), home.resolve("haizea.log.1"));
        configure(certificates.resolve("new"), "[limits]\nmembers: ann");
        hangUp();
        awaitLog("server.conf:8: members belongs in a section");
        configure(certificates.resolve("none"), "[limits]\nmax-vms: 1");
        hangUp();
        awaitLog("server.conf:5: tls-certificate is");
        assertThat(askForTwoVms("old")).contains("Lease submitted correctly");

        configure(certificates.resolve("new"), "[limits]\nmax-vms: 1");
        hangUp();
        awaitLog("Reloaded server.conf\n");

        assertThat(askForTwoVms("new")).contains("may have 1 VM at once");
        assertThat(askForTwoVms("old")).contains("no secure connection");
        assertThat(rotated).content().contains("Listening on").doesNotContain("Lease #1");
    }

    @Test
    void aRenewedCertificateIsTakenWithoutASignalOnceItsKeyIsThere() throws Exception {
        install("new", "cert.pem");
        awaitLog("The old certificate stays in use: server.conf:6: tls-key is not the key of tls-certificate");
        assertThat(askForTwoVms("old")).contains("Lease submitted correctly");

        install("new", "key.pem");
        awaitLog("The certificate has changed");

        assertThat(askForTwoVms("new")).contains("Lease submitted correctly");
    }
}
