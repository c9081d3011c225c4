package haizea.it.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import haizea.it.replay.PluginTest;
import haizea.it.support.Project;
import haizea.it.support.ServerFolder;
import haizea.it.support.Terminal;
import haizea.tools.benchmark.ServerUnderTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive, unpacked read-only into a path with spaces. The tests share a home, and so its cache. */
class DistributionIT {
    private static final String NAME = "haizea-" + System.getProperty("haizea.version");

    @TempDir
    static Path folder;

    private static Path root;
    private static Path home;
    private static List<Path> unpacked;

    @BeforeAll
    static void unpack() throws IOException, InterruptedException {
        Path place = Files.createDirectory(folder.resolve("my programs"));
        home = Files.createDirectory(folder.resolve("my home"));
        root = place.resolve(NAME);
        succeed("tar", "xzf", Project.ROOT.resolve("tools/target/" + NAME + ".tar.gz"), "-C", place);
        succeed("chmod", "-R", "a-w", root);
        unpacked = files();
    }

    /** Root can write in spite of the modes. */
    @AfterAll
    static void nothingWasWrittenThere() throws IOException, InterruptedException {
        succeed("chmod", "-R", "u+w", root);
        assertThat(files()).isEqualTo(unpacked);
    }

    private static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.sorted().toList();
        }
    }

    /** A command with this JVM, whatever the environment says. Settings such as {@code A=b} may come first. */
    private static List<String> command(Object... words) {
        List<String> command = new ArrayList<>(
                List.of("env", "XDG_CACHE_HOME=", "HOME=" + home, "JAVA_HOME=" + System.getProperty("java.home")));
        Stream.of(words).map(String::valueOf).forEach(command::add);
        return command;
    }

    private static String succeed(Object... words) throws IOException, InterruptedException {
        Terminal result = Terminal.launch(home, command(words).toArray());
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    @Test
    void replaysTheSampleThroughALinkAndFromItsOwnClassArchive() throws IOException, InterruptedException {
        Path link = Files.createSymbolicLink(home.resolve("replay"), home.relativize(root.resolve("bin/haizea")));

        assertThat(succeed(
                        "HAIZEA_JAVA_OPTS=-Xlog:class+load:file=classes.log",
                        link,
                        "-c",
                        root.resolve("config/samples/replay.conf")))
                .startsWith("Replayed 6 leases on 4 hosts");
        assertThat(succeed(root.resolve("bin/haizea-convert-data"), "-t", "leases", "replay.dat"))
                .contains("\n2,AR,Done,900,7200,14400,");
        assumeTrue(System.getProperty("java.vm.info").contains("sharing"), "this JVM cannot make class archives");
        assertThat(home.resolve("classes.log")).content().contains("shared objects file (top)");
    }

    @Test
    void runsWithoutAPlaceForItsCache() throws IOException, InterruptedException {
        Terminal result = Terminal.launch(
                home,
                command("XDG_CACHE_HOME=/dev/null", root.resolve("bin/haizea"), "--version")
                        .toArray());
        assertThat(result).isEqualTo(new Terminal(0, NAME.replaceFirst("-", " ") + "\n", ""));
    }

    @Test
    void saysWhenJavaIsMissingOrTooOld() throws IOException, InterruptedException {
        Path jre = folder.resolve("old jre");
        Object[] command = command("JAVA_HOME=" + jre, root.resolve("bin/haizea"), "--version")
                .toArray();
        assertThat(Terminal.launch(home, command).err())
                .contains("install Java 17 or later")
                .hasLineCount(1);

        Path java = Files.createDirectories(jre.resolve("bin")).resolve("java");
        succeed("chmod", "+x", Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"1.8.0_452\"' >&2\n"));
        assertThat(Terminal.launch(home, command).err())
                .contains("is older than Java 17")
                .hasLineCount(1);
    }

    @Test
    void runsTheServerAsItsUnitDoes() throws IOException, InterruptedException {
        Path conf = new ServerFolder(home)
                .configure("4 CPU:100 Memory:1024", "journal-size: 1")
                .home()
                .resolve("server.conf");
        Object[] start = Files.readAllLines(root.resolve("systemd/haizea.service")).stream()
                .filter(line -> line.startsWith("ExecStart="))
                .flatMap(line -> Stream.of(line.substring("ExecStart=".length()).split(" ")))
                .map(word -> word.replace("/opt/haizea", root.toString()).replace("/etc/haizea.conf", conf.toString()))
                .toArray();

        try (ServerUnderTest server = new ServerUnderTest(new ProcessBuilder(command(start)))) {
            assertThat(succeed(root.resolve("bin/haizea-request-lease"), "-s", server.url(), "-t", "+1h", "-d", "1h"))
                    .contains("Lease ID: 1");
            assertThat(server.stop()).isZero();
        }
        try (ServerUnderTest server = new ServerUnderTest(new ProcessBuilder(command(start)))) {
            assertThat(succeed(root.resolve("bin/haizea-list-leases"), "-s", server.url()))
                    .containsPattern("1 +AR +Ready");
        }
    }

    @Test
    void theExamplesCompileAgainstItAndPlugIn() throws IOException, InterruptedException {
        List<String> javac = new ArrayList<>(
                List.of("-proc:none", "-d", home.resolve("classes").toString(), "-cp"));
        javac.add(endingIn(".jar").collect(Collectors.joining(File.pathSeparator)));
        endingIn(".java").forEach(javac::add);
        PluginTest.runTool("javac", javac.toArray(String[]::new));
        PluginTest.runTool(
                "jar",
                "cf",
                home.resolve("examples.jar").toString(),
                "-C",
                home.resolve("classes").toString(),
                ".");

        succeed(root.resolve("bin/haizea"), "-c", root.resolve("examples/plugins.conf"));
        assertThat(succeed(root.resolve("bin/haizea-convert-data"), "-t", "per-run", "plugins.dat"))
                .contains("Total suspensions");
    }

    private static Stream<String> endingIn(String suffix) {
        return unpacked.stream().map(Path::toString).filter(name -> name.endsWith(suffix));
    }

    /** A new jar must be put in that list, or kept out in the parent pom if nothing uses it. */
    @Test
    void carriesJustTheJarsThatItsLicencesList() throws IOException {
        List<String> listed = Pattern.compile("`(.+?)`")
                .matcher(Files.readString(root.resolve("licenses/README.md")))
                .results()
                .map(name -> name.group(1) + ".jar")
                .toList();
        assertThat(root.resolve("lib").toFile().list()).containsExactlyInAnyOrderElementsOf(listed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            haizea-request-lease --d | --debug --duration --deadline --dry-run
            /opt/haizea/bin/haizea --c | --conf --check
            haizea-swf2lwf -p '' | true false
            haizea-swf2lwf --preemptible = f | false
            haizea-token re | revoke
            haizea -c '' | -o default
            haizea-convert-data -t leases '' | -o default
            haizea-generate-configs --dir '' | -o dirnames
            haizea-cancel-lease -l '' | ""
            """)
    void completesFlagsWordsAndPaths(String typed, String offered) throws IOException, InterruptedException {
        assumeTrue(Files.isExecutable(Path.of("/bin/bash")), "bash is not installed");
        String script = ". \"$0\"; compopt() { echo \"$*\"; }; COMP_WORDS=(" + typed
                + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _haizea; echo \"${COMPREPLY[*]}\"";
        assertThat(succeed("/bin/bash", "-c", script, root.resolve("completion/haizea.bash"))
                        .strip())
                .isEqualTo(offered);
    }
}
