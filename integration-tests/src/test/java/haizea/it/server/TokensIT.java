package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import haizea.it.support.RunningSite;
import haizea.it.support.ServerFolder;
import haizea.it.support.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensIT {
    @TempDir
    private Path home;

    @Test
    void realHostsNeedATokenOnLoopbackToo() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/virsh")), "libvirt is not installed");
        try (RunningSite site = new RunningSite(
                home, "[general]\nmode: libvirt\n[libvirt]\nhosts: test:///default\nimage-dir: .\nnetwork: none")) {
            assertThat(Terminal.error("haizea-list-hosts", "-s", site.start().url()))
                    .contains("needs a valid token");
            assertThat(new ServerFolder(home)
                            .run("haizea-list-hosts", "-s", site.url())
                            .status())
                    .isZero();
        }
    }

    @Test
    void aTokenMadeWhileTheServerIsStoppedIsRememberedInTheStore() throws Exception {
        try (RunningSite site = new RunningSite(home, "[simulation]\nresources: 1 CPU:100 Memory:1024")) {
            site.start().close();
            assertThat(new ServerFolder(home)
                            .run("haizea-token", "create", "ann", "-c", "server.conf")
                            .status())
                    .isZero();
            Files.delete(home.resolve(".haizea/tokens"));
            Files.delete(home.resolve(".haizea/tokens.lock"));

            assertThat(Terminal.error("haizea-list-leases", "-s", site.start().url()))
                    .contains("needs a valid token");
        }
    }
}
