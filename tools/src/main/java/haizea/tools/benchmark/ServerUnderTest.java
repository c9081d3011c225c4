package haizea.tools.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import haizea.formats.xmlrpc.XmlRpcClient;
import haizea.tools.cli.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server in a process of its own. */
public final class ServerUnderTest implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Listening on (\\S+),");

    private final Process process;
    private final URI url;

    /** Runs a command that starts a server in the foreground, and returns once that listens. */
    public ServerUnderTest(ProcessBuilder command) throws IOException {
        process = command.redirectErrorStream(true).start();
        BufferedReader log = process.inputReader(UTF_8);
        StringBuilder said = new StringBuilder();
        Matcher listening = LISTENING.matcher("");
        for (String line = log.readLine();
                !listening.reset(requireNonNullElse(line, "")).find();
                line = log.readLine()) {
            if (line == null) {
                throw new IOException("the server did not start: " + said);
            }
            said.append(line).append(' ');
        }
        url = URI.create(listening.group(1));
        Thread drain = new Thread(() -> discard(log));
        drain.setDaemon(true);
        drain.start();
    }

    /** With its store in the folder, on a free port. The options go on from {@code [server]}. */
    static ServerUnderTest in(Path folder, List<String> jvmOptions, String options) throws IOException {
        Path file = Files.writeString(folder.resolve("server.conf"), """
                [general]
                persistence-file: leases
                [server]
                port: 0
                token-file: no-tokens
                """ + options);
        return new ServerUnderTest(
                new ProcessBuilder(Jvm.commandLine(jvmOptions, "haizea", "--fg", "--conf", file.toString()))
                        .directory(folder.toFile()));
    }

    private static boolean discard(Reader log) {
        try (log) {
            return log.transferTo(Writer.nullWriter()) >= 0;
        } catch (IOException e) {
            return false;
        }
    }

    public URI url() {
        return url;
    }

    public XmlRpcClient client() {
        return new XmlRpcClient(url, null, null);
    }

    /** A figure from the kernel, such as {@code VmRSS} in KB; 0 where there is no {@code /proc}. */
    long status(String name) throws IOException {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
            if (line.startsWith(name + ":")) {
                return Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        return 0;
    }

    long openFiles() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/proc", Long.toString(process.pid()), "fd"))) {
            return files.count();
        }
    }

    void collectGarbage() throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process command = new ProcessBuilder(jcmd.toString(), Long.toString(process.pid()), "GC.run")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        if (command.onExit().join().exitValue() != 0) {
            throw new IOException("jcmd could not reach the server");
        }
    }

    /** With SIGKILL. */
    public void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    /** With SIGTERM. Returns the exit status. */
    public int stop() {
        process.toHandle().destroy();
        return process.onExit().join().exitValue();
    }

    @Override
    public void close() {
        stop();
    }
}
