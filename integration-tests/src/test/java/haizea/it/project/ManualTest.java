package haizea.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.tools.Commands;
import haizea.tools.cli.Command;
import haizea.tools.packaging.Completion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual's commands and flags to their declarations. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Set<String> NOT_COMMANDS = Set.of("haizea-core", "haizea-server", "haizea-data");
    private static final Set<String> OTHER_PROGRAMS_FLAGS = Set.of("--hold", "--cpus-per-task");
    private static final Set<String> EVERYONES_FLAGS = Set.of("help", "version");
    private static final Set<String> CLIENTS_FLAGS = Set.of("server", "ca-file", "json", "debug");
    private static final Map<String, Command> COMMANDS = new TreeMap<>();

    /** A command's name where a shell would run it, and its words up to the end of the line, a pipe or a comment. */
    private static final String CALL =
            "(?m)(?:^|\\$[ (]|[|;&] |sudo |-H |bin/|[A-Z]=\\S+ ) *(haizea(?:-[a-z0-9]+)*)(?=\\s|$)([^\\n|;&#]*)";

    @BeforeAll
    static void findTheCommands() throws IOException {
        Completion.commands(ROOT.resolve("bin")).forEach(name -> COMMANDS.put(name, Commands.named(name)));
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Test
    void everyCommandHasALauncherAndALineInTheOverview() throws IOException {
        assertThat(matches(
                        "case \"(haizea.*)\" ->",
                        Files.readString(ROOT.resolve("tools/src/main/java/haizea/tools/Commands.java"))))
                .containsExactlyInAnyOrderElementsOf(COMMANDS.keySet());
        String overview = Files.readString(ROOT.resolve("docs/commands.md")).split("\n## ", 2)[0];
        assertThat(matches("`(haizea[a-z0-9-]*)`", overview)).containsExactlyInAnyOrderElementsOf(COMMANDS.keySet());
    }

    @Test
    void theReferenceListsEveryFlagAsDeclared() throws IOException {
        Path page = ROOT.resolve("docs/flags.md");
        StringBuilder expected = new StringBuilder(Files.readString(page).split("\n## ", 2)[0]);
        COMMANDS.forEach((name, command) -> expected.append(reference(name, command)));
        if (System.getProperty("rewrite") != null) {
            Files.writeString(page, expected);
        }
        assertThat(page).as("mvn verify -Drewrite makes this page anew").hasContent(expected.toString());
    }

    private static String reference(String name, Command command) {
        List<Option> flags = new ArrayList<>(command.flags().declared());
        boolean isClient = flags.stream().map(Option::getLongOpt).toList().containsAll(CLIENTS_FLAGS);
        flags.removeIf(flag ->
                EVERYONES_FLAGS.contains(flag.getLongOpt()) || (isClient && CLIENTS_FLAGS.contains(flag.getLongOpt())));
        StringBuilder text = new StringBuilder(
                "\n## %s\n\n`%s %s`\n\n%s".formatted(name, name, command.synopsis(), command.purpose()));
        text.append(isClient ? " It is a [client](commands.md#reaching-the-server).\n" : "\n");
        text.append(flags.isEmpty() ? "" : "\n| Flag | Meaning |\n|---|---|\n");
        for (Option flag : flags) {
            String letter = flag.getOpt() == null ? "" : "`-" + flag.getOpt() + "`, ";
            String usage = letter + "`--" + flag.getLongOpt() + (flag.hasArg() ? " " + flag.getArgName() : "") + "`";
            text.append("| " + usage.replace("|", "\\|") + " | "
                    + flag.getDescription().replaceAll("[|<*]", "\\\\$0") + " |\n");
        }
        return text.toString();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void aPageUsesOnlyCommandsAndFlagsThatThereAre(Path page) throws IOException {
        assertThat(mistakes(Files.readString(page))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            Run `haizea-list-lease`.                         @ haizea-list-lease
            Run `sudo -u haizea -H bin/haizea -c a --force`. @ haizea --force
            ```sh~haizea-token list \\~  -x | sort -n~```     @ haizea-token -x
            Add `--nothing`.                                 @ --nothing
            | `-m`, `--duration TIME` | how long |           @ -m, --duration
            """)
    void aMistakeOnAPageWouldBeSeen(String text, String mistake) {
        assertThat(mistakes(text.replace('~', '\n'))).containsExactly(mistake);
    }

    private static List<String> mistakes(String page) {
        String prose = page.replaceAll("(?s)```.*?```", "");
        List<String> spans = matches("`([^`]+)`", prose).stream()
                .map(span -> span.replace('\n', ' '))
                .toList();
        List<String> mistakes = new ArrayList<>();
        Stream.concat(matches("(?s)```(.*?)```", page).stream(), spans.stream())
                .flatMap(code ->
                        Pattern.compile(CALL).matcher(code.replace("\\\n", " ")).results())
                .forEach(call -> mistakes.addAll(mistakesInCall(call.group(1), call.group(2))));

        Set<String> anyones =
                COMMANDS.values().stream().flatMap(ManualTest::spellings).collect(Collectors.toSet());
        Stream.concat(
                        spans.stream().flatMap(span -> matches("^(--[a-z-]+)", span).stream()),
                        matches("\\| (`-\\w`, `--[a-z-]+)", prose).stream().map(pair -> pair.replace("`", "")))
                .filter(flag -> !anyones.contains(flag) && !OTHER_PROGRAMS_FLAGS.contains(flag))
                .forEach(mistakes::add);
        return mistakes;
    }

    private static List<String> mistakesInCall(String name, String words) {
        Command command = COMMANDS.get(name);
        if (command == null) {
            return NOT_COMMANDS.contains(name) ? List.of() : List.of(name);
        }
        // What is quoted is a value, and what follows "--" is for another program.
        String own = words.replaceAll("'[^']*'|\"[^\"]*\"", "").split("[ \\[]-- ", 2)[0];
        return matches("[ \\[(](--?[a-zA-Z][a-z-]*)", own).stream()
                .filter(flag -> spellings(command).noneMatch(flag::equals))
                .map(flag -> name + " " + flag)
                .toList();
    }

    private static Stream<String> spellings(Command command) {
        return command.flags().declared().stream()
                .flatMap(flag -> Stream.of(
                        "--" + flag.getLongOpt(),
                        "-" + flag.getOpt(),
                        "-" + flag.getOpt() + ", --" + flag.getLongOpt()));
    }
}
