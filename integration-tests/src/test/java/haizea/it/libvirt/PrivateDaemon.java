package haizea.it.libvirt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A libvirtd of the test's own, with QEMU's emulation, as an ordinary user. */
final class PrivateDaemon implements AutoCloseable {
    private static final Path LIBVIRTD = Path.of("/usr/sbin/libvirtd");
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    private static final String NOBODY = "65534";

    private final Path home;
    private final Path socket;
    private Process process;

    static boolean isInstalled() {
        return Stream.of(
                        LIBVIRTD,
                        Path.of("/usr/bin/virsh"),
                        Path.of("/usr/bin/qemu-system-x86_64"),
                        Path.of("/usr/bin/qemu-img"))
                .allMatch(Files::isExecutable);
    }

    PrivateDaemon(Path home) throws Exception {
        this.home = home;
        socket = home.resolve("run/libvirt/libvirt-sock");
        Files.createDirectories(home.resolve("run"));
        Files.writeString(
                Files.createDirectories(home.resolve("cfg/libvirt")).resolve("qemu.conf"), "stdio_handler=\"file\"\n");
        Files.writeString(home.resolve("libvirtd.conf"), "host_uuid=\"" + UUID.randomUUID() + "\"\n");
        handOver(home);
        start();
    }

    /** Gives a folder to the user that daemons run as. */
    static Path handOver(Path folder) throws Exception {
        Files.createDirectories(folder);
        if (IS_ROOT) {
            run("chown", "-R", NOBODY + ":" + NOBODY, folder.toString());
        }
        return folder;
    }

    void start() throws Exception {
        List<String> command = new ArrayList<>(
                IS_ROOT ? List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups") : List.of());
        command.addAll(
                List.of(LIBVIRTD.toString(), "-f", home.resolve("libvirtd.conf").toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        home.resolve("libvirtd.log").toFile()));
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "XDG_RUNTIME_DIR",
                        home + "/run",
                        "XDG_CONFIG_HOME",
                        home + "/cfg",
                        "XDG_CACHE_HOME",
                        home + "/cache"));
        Files.deleteIfExists(socket);
        process = builder.start();
        Waiting.until("libvirtd listens", () -> Files.exists(socket));
    }

    String uri() {
        return "qemu+unix:///session?socket=" + socket;
    }

    String virsh(String commands) throws Exception {
        return run("virsh", "-q", "-c", uri(), commands);
    }

    void definePool(String name, Path folder) throws Exception {
        virsh("pool-define-as " + name + " dir --target " + handOver(folder) + "; pool-start " + name
                + "; pool-autostart " + name);
    }

    List<String> domains() throws Exception {
        return virsh("list --all --name")
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
    }

    /** The QEMU process of a domain, which this daemon started. */
    long pidOf(String domain) throws IOException {
        return Long.parseLong(Files.readString(home.resolve("run/libvirt/qemu/run/" + domain + ".pid"))
                .strip());
    }

    void signal(String name) throws Exception {
        signal(name, process.pid());
    }

    static void signal(String name, long pid) throws Exception {
        run("sh", "-c", "kill -" + name + " " + pid);
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    static String run(String... command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("LIBVIRT_AUTOSTART", "0");
        Process process = builder.start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(List.of(command) + ": " + said).isZero();
        return said;
    }

    /** Brings it back to life, with no domains. */
    void reset() throws Exception {
        if (process.isAlive()) {
            signal("CONT");
        } else {
            start();
        }
        for (String domain : domains()) {
            virsh("destroy " + domain);
        }
    }

    @Override
    public void close() throws Exception {
        try {
            reset();
        } finally {
            kill();
        }
    }
}
