package haizea.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.Project;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherIT {
    private static final Path ROOT = Project.ROOT;

    @TempDir
    Path folder;

    private Terminal run(Object... command) throws IOException, InterruptedException {
        return Terminal.launch(folder, command);
    }

    @Test
    void replaysTheSampleFromAnyFolderAndThroughLinks() throws IOException, InterruptedException {
        Path links = Files.createDirectory(folder.resolve("my tools"));
        Path replay = Files.createSymbolicLink(links.resolve("replay"), ROOT.resolve("bin/haizea"));
        Path convert = Files.createSymbolicLink(
                links.resolve("to-csv"), links.relativize(ROOT.resolve("bin/haizea-convert-data")));

        assertThat(run(replay, "-c", ROOT.resolve("config/samples/replay.conf")).out())
                .startsWith("Replayed 6 leases on 4 hosts");
        assertThat(run(convert, "-t", "leases", "replay.dat").out()).contains("\n2,AR,Done,900,7200,14400,7200,13,,\n");
        assertThat(run(convert, "-t", "options", "replay.dat").out()).containsPattern("\nversion,\\d");
    }

    @Test
    void aMistakeIsOneLineAndAFailingStatus() throws IOException, InterruptedException {
        assertThat(run(ROOT.resolve("bin/haizea"), "-c", "none.conf"))
                .isEqualTo(new Terminal(1, "", "haizea: none.conf: cannot read the configuration: no such file\n"));
    }

    /** A small replay takes about half the time without the optimising compiler. A large one, and a server, need it. */
    @ParameterizedTest
    @CsvSource({
        "simulated, t.swf, 9000000, true",
        "simulated, t.swf, 11000000, false",
        "simulated, t.swf.gz, 3000000, false",
        "real, t.swf, 100, false"
    })
    void onlyASmallReplayRunsWithoutTheOptimisingCompiler(String clock, String trace, int bytes, boolean isWithout)
            throws IOException, InterruptedException {
        Path conf = Files.createDirectory(folder.resolve("my run")).resolve("run.conf");
        Files.writeString(conf, "[simulation]\r\nclock = " + clock + "\r\n[tracefile]\r\ntracefile: " + trace + "\r\n");
        Files.write(conf.resolveSibling(trace), new byte[bytes]);

        String flags = run(
                        "env",
                        "HAIZEA_JAVA_OPTS=-XX:+PrintCommandLineFlags",
                        ROOT.resolve("bin/haizea"),
                        "-c",
                        conf,
                        "--version")
                .out();

        assertThat(flags).contains("-XX:+UseSerialGC");
        assertThat(flags.contains("-XX:TieredStopAtLevel=1")).isEqualTo(isWithout);
    }
}
