package haizea.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.config.Console;
import haizea.tools.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a command printed. Unless launched, it runs in this JVM. */
public record Terminal(int status, String out, String err) {
    public static Terminal run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Console console = new Console(new PrintWriter(out), new PrintWriter(err), false);
        int status = Main.run(console, Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Terminal(status, out.toString(), err.toString());
    }

    /** The lines of a command that must succeed. */
    public static List<String> lines(Object... arguments) {
        Terminal result = run(arguments);
        assertThat(result.status).as(result.err).isZero();
        return result.out.lines().toList();
    }

    /** The one line of a command that must fail. */
    public static String error(Object... arguments) {
        Terminal result = run(arguments);
        assertThat(result.status).isNotZero();
        assertThat(result.out).isEmpty();
        assertThat(result.err).hasLineCount(1);
        return result.err.strip();
    }

    /** Runs a real process in a folder, which is also its home. */
    public static Terminal launch(Path folder, Object... command) throws IOException, InterruptedException {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("HOME", folder.toString());
        return new Terminal(builder.start().waitFor(), Files.readString(out), Files.readString(err));
    }
}
