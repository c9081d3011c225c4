package haizea.it.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a command said, on both of its outputs, and how it ended. */
record Shell(List<String> command, int status, String said) {
    static Shell attempt(Object... words) throws Exception {
        List<String> command = Stream.of(words).map(String::valueOf).toList();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Shell(command, process.waitFor(), said.strip());
    }

    static String run(Object... words) throws Exception {
        return attempt(words).output();
    }

    static Path script(String name) throws URISyntaxException {
        return Path.of(Shell.class.getResource("/site/" + name).toURI());
    }

    boolean succeeded() {
        return status == 0;
    }

    /** Fails the test unless the command succeeded. */
    String output() {
        assertThat(status).as(command + ": " + said).isZero();
        return said;
    }
}
