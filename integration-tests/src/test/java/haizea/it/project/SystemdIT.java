package haizea.it.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Function;
import com.sun.jna.NativeLong;
import haizea.it.support.Project;
import haizea.it.support.RunningSite;
import haizea.it.support.Terminal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The test listens where systemd would, on a datagram socket. Java has none of those, so it calls the C library. */
@EnabledOnOs(OS.LINUX)
class SystemdIT {
    private static final int AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int MSG_DONTWAIT = 0x40;

    private RunningSite site;
    private int socket = -1;

    @BeforeEach
    void listen(@TempDir Path home) throws Exception {
        assumeTrue(
                Terminal.launch(home, "sh", "-c", "/sbin/ldconfig -p | grep -F libsystemd.so.0")
                                .status()
                        == 0,
                "libsystemd is not installed");
        String path = home.resolve("notify").toString();
        byte[] address = ByteBuffer.allocate(110)
                .order(ByteOrder.nativeOrder())
                .putShort((short) AF_UNIX)
                .put(path.getBytes(UTF_8))
                .array();
        socket = libc("socket", AF_UNIX, SOCK_DGRAM, 0);
        assertThat(libc("bind", socket, address, address.length)).isZero();
        site = new RunningSite(home, "[simulation]\nresources: 1 CPU:100 Memory:1024").with("NOTIFY_SOCKET", path);
    }

    @AfterEach
    void stop() {
        if (site != null) {
            site.close();
            libc("close", socket);
        }
    }

    private static int libc(String name, Object... arguments) {
        return Function.getFunction("c", name).invokeInt(arguments);
    }

    private String message() {
        byte[] bytes = new byte[100];
        return new String(
                bytes, 0, Math.max(0, libc("recv", socket, bytes, new NativeLong(bytes.length), MSG_DONTWAIT)), UTF_8);
    }

    @Test
    void theUnitWaitsForAMessageThatOnlyAWorkingServerSends() throws Exception {
        assertThat(Files.readAllLines(Project.ROOT.resolve("tools/src/dist/systemd/haizea.service")))
                .contains("Type=notify");
        site.start();
        site.await("it is ready", () -> message().equals("READY=1"));
        assertThat(site.run("list-hosts")).contains("simul-1");

        assertThat(site.runOnce("--fg")).contains("another server is using it").endsWith("status 1");
        site.configure("[simulation]\nresources: many");
        assertThat(site.runOnce("--fg")).contains("server.conf:2: ").endsWith("status 1");
        assertThat(message()).isEmpty();
    }
}
