package haizea.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.formats.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server in a process of its own, with the commands that talk to it. */
public final class RunningSite implements AutoCloseable {
    private final Path home;
    private final Map<String, String> environment = new HashMap<>();
    private Process process;
    private String url;

    public RunningSite(Path home, String configuration) throws IOException {
        this.home = Files.createDirectories(home);
        configure(configuration);
    }

    public void configure(String configuration) throws IOException {
        Files.writeString(home.resolve("server.conf"), configuration + "\n[server]\nport: 0\n");
    }

    public RunningSite with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    private Process launch(String name, Path output, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(Project.ROOT + "/bin/" + name, "-c", "server.conf"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
        builder.environment().putAll(environment);
        builder.environment().put("HOME", home.toString());
        return builder.start();
    }

    public RunningSite start() throws Exception {
        int before = log().length();
        process = launch("haizea", home.resolve("log"), "--fg");
        Pattern listening = Pattern.compile("Listening on (\\S+),");
        Waiting.until("the server listens", () -> {
            boolean isAlive = process.isAlive();
            Matcher found = listening.matcher(log().substring(before));
            url = found.find() ? found.group(1) : null;
            assertThat(url != null || isAlive).as(log()).isTrue();
            return url != null;
        });
        return this;
    }

    /** Runs {@code haizea} with flags that make it end, and gives all that it said and then its status. */
    public String runOnce(String... arguments) throws Exception {
        Path output = Files.createTempFile(home, "once", ".txt");
        int status = launch("haizea", output, arguments).waitFor();
        return Files.readString(output) + "status " + status;
    }

    /** The output of an operator's command that reads the configuration, and must succeed. */
    public String operate(String command, String... arguments) throws Exception {
        Path output = Files.createTempFile(home, command, ".txt");
        int status = launch("haizea-" + command, output, arguments).waitFor();
        assertThat(status).as(Files.readString(output)).isZero();
        return Files.readString(output);
    }

    public String url() {
        return url;
    }

    public String log() throws IOException {
        return Files.exists(home.resolve("log")) ? Files.readString(home.resolve("log")) : "";
    }

    /** The output of a client that must succeed. */
    public String run(String command, Object... arguments) {
        return String.join("\n", Terminal.lines(withServer(command, arguments)));
    }

    /** The message of one that must fail. */
    public String error(String command, Object... arguments) {
        return Terminal.error(withServer(command, arguments));
    }

    private Object[] withServer(String command, Object... arguments) {
        return Stream.concat(
                        Stream.of("haizea-" + command, "-s", url.replace("://", "://" + userInfo())),
                        Stream.of(arguments))
                .toArray();
    }

    /** The admin token that a server with real hosts makes at its first start. */
    public String token() {
        try {
            return Files.readString(home.resolve(".haizea/token")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String userInfo() {
        return Files.exists(home.resolve(".haizea/token")) ? "admin:" + token() + "@" : "";
    }

    public Map<String, Object> lease(int id) {
        return Json.object(run("show-lease", "-l", id, "--json").getBytes(UTF_8));
    }

    /** A field of a lease's VM, counted from 1. */
    public String vm(int lease, int number, String field) {
        List<?> vms = (List<?>) lease(lease).get("machines");
        return vms.isEmpty() ? "" : String.valueOf(((Map<?, ?>) vms.get(number - 1)).get(field));
    }

    public void awaitVm(int lease, int number, String state) throws Exception {
        await(
                "VM " + number + " of lease " + lease + " is " + state,
                () -> vm(lease, number, "state").equals(state));
    }

    public void awaitState(int lease, String state) throws Exception {
        await("lease " + lease + " is " + state, () -> lease(lease).get("state").equals(state));
    }

    public void awaitLog(String text) throws Exception {
        await("the log says " + text, () -> log().contains(text));
    }

    public void await(String what, Callable<Boolean> condition) throws Exception {
        try {
            Waiting.until(what, condition);
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "\n" + log(), e);
        }
    }

    public int awaitExit() {
        return process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroy();
            awaitExit();
        }
    }
}
