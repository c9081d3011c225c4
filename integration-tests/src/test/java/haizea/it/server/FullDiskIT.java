package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import haizea.core.lease.LeaseState;
import haizea.formats.xmlrpc.XmlRpcClient;
import haizea.it.support.ServerFolder;
import haizea.it.support.Terminal;
import haizea.tools.benchmark.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FullDiskIT {
    @Test
    void aFullDiskRefusesNewLeasesAndRecordsThoseItPromised(@TempDir Path home) throws Exception {
        ServerFolder site = new ServerFolder(home).configure("400 CPU:100 Memory:1024", "");
        Path disk = Files.createDirectory(home.resolve(".haizea"));
        assumeTrue(
                Terminal.launch(home, "sh", "-c", "mount -t tmpfs -o size=2m tmpfs .haizea")
                                .status()
                        == 0,
                "Mounting a small disk needs root");
        try {
            long last = fillAndRecover(site, disk.resolve("filler"));
            try (ServerUnderTest server = site.start()) {
                for (long id = 1; id <= last; id++) {
                    assertThat(state(server, id)).isNotIn(LeaseState.FAIL, LeaseState.REJECTED);
                }
            }
        } finally {
            Terminal.launch(home, "umount", disk);
        }
    }

    private static long fillAndRecover(ServerFolder site, Path filler) throws Exception {
        try (ServerUnderTest server = site.start()) {
            XmlRpcClient client = server.client();
            for (int i = 0; i < 200; i++) {
                client.call("create_lease", ServerFolder.lease(1, ServerFolder.in(4), 1));
            }
            assertThatThrownBy(() -> Files.write(filler, new byte[4 << 20])).isInstanceOf(IOException.class);
            AtomicLong last = new AtomicLong(200);

            assertThatThrownBy(() -> {
                        while (true) {
                            last.set((Long)
                                    client.call("create_lease", ServerFolder.lease(1, ServerFolder.in(9000), 60)));
                        }
                    })
                    .hasMessageContaining("disk")
                    .hasMessageEndingWith("nothing was changed");
            while (state(server, 200) != LeaseState.DONE) {
                Thread.sleep(100);
            }
            Files.delete(filler);
            assertThat((Long) client.call("create_lease", ServerFolder.lease(1, "", 60)))
                    .isGreaterThan(last.get());
            server.kill();
            return last.get();
        }
    }

    private static LeaseState state(ServerUnderTest server, long id) throws IOException {
        String xml = (String) server.client().call("get_lease", id);
        return LeaseState.numbered(Integer.parseInt(xml.replaceFirst("(?s).*?<lease [^>]*state=\"(\\d+)\".*", "$1")));
    }
}
