package haizea.it.support;

import haizea.formats.text.Times;
import haizea.tools.benchmark.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A home folder with a server's configuration, for tests with real processes. */
public record ServerFolder(Path home) {
    public ServerFolder configure(String resources, String more) throws IOException {
        Files.writeString(
                home.resolve("server.conf"), "[simulation]\nresources: " + resources + "\n[server]\nport: 0\n" + more);
        return this;
    }

    public Path store() {
        return home.resolve(".haizea/leases.dat.d");
    }

    public ServerUnderTest start() throws IOException {
        ProcessBuilder command =
                new ProcessBuilder(Project.ROOT + "/bin/haizea", "--fg", "-c", "server.conf").directory(home.toFile());
        command.environment().put("HOME", home.toString());
        return new ServerUnderTest(command);
    }

    public Terminal run(String command, Object... arguments) throws IOException, InterruptedException {
        return Terminal.launch(
                home,
                Stream.concat(Stream.of(Project.ROOT + "/bin/" + command), Stream.of(arguments))
                        .toArray());
    }

    public static String lease(int vms, String start, long seconds) {
        return "<lease preemptible='" + start.isEmpty() + "'><nodes><node-set numnodes='" + vms
                + "'><res type='CPU' amount='100'/>" + "<res type='Memory' amount='64'/></node-set></nodes><start>"
                + start + "</start><duration time='" + Times.formatSpan(seconds) + "'/></lease>";
    }

    public static String in(long seconds) {
        return "<exact time='+" + Times.formatSpan(seconds) + "'/>";
    }
}
