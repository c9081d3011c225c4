package haizea.tools.packaging;

import haizea.tools.Commands;
import haizea.tools.cli.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

/** Makes the shell's completion from the commands' declarations, during the build. */
public final class Completion {
    private static final List<String> PATHS = List.of("FILE", "SITE", "TEMPLATE");
    private static final List<String> FOLDERS = List.of("DIR", "FOLDER");
    private static final Pattern ALTERNATIVE = Pattern.compile("(?<=^\\(| \\| )[a-z][a-z-]*");

    private static final String SCRIPT = """
            # Completion for bash, and for zsh after bashcompinit. The build makes it from the commands' flags.
            _haizea() {
                local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} flags= words= paths=
                if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD-2]}; fi
                case ${COMP_WORDS[0]##*/} in
            %s    esac
                if [[ $word == -* ]]; then words=$flags paths=; fi
                COMPREPLY=()
                if [[ -z $paths ]]; then
                    COMPREPLY=($(compgen -W "$words" -- "$word"))
                elif [[ -n ${ZSH_VERSION:-} ]]; then
                    COMPREPLY=($(compgen -f -- "$word"))
                else
                    compopt -o "$paths"
                fi
            }
            complete -F _haizea %s
            """;

    private Completion() {}

    /** Takes the folder of the launchers. */
    public static void main(String[] arguments) throws IOException {
        List<String> names = commands(Path.of(arguments[0]));
        StringBuilder branches = new StringBuilder();
        names.forEach(name -> branches.append(branch(name, Commands.named(name))));
        System.out.print(SCRIPT.formatted(branches, String.join(" ", names)));
    }

    public static List<String> commands(Path launchers) throws IOException {
        try (Stream<Path> files = Files.list(launchers)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> name.matches("haizea[a-z0-9-]*"))
                    .sorted()
                    .toList();
        }
    }

    private static String branch(String name, Command command) {
        List<String> flags = new ArrayList<>();
        StringBuilder values = new StringBuilder();
        for (Option flag : command.flags().declared()) {
            flags.add("--" + flag.getLongOpt());
            if (flag.hasArg()) {
                String letter = flag.getOpt() == null ? "" : "-" + flag.getOpt() + " | ";
                values.append("                " + letter + "--" + flag.getLongOpt() + ") " + offer(flag.getArgName())
                        + ";;\n");
            }
        }
        return "        " + name + ")\n            flags='" + String.join(" ", flags)
                + "'\n            case $before in\n" + values + "                *) "
                + offerForArguments(command.synopsis()) + ";;\n            esac ;;\n";
    }

    private static String offer(String placeholder) {
        if (placeholder.contains("|")) {
            return "words='" + placeholder.replace('|', ' ') + "' ";
        }
        return PATHS.contains(placeholder) ? "paths=default " : FOLDERS.contains(placeholder) ? "paths=dirnames " : "";
    }

    /** The synopsis has either the words that the command takes, or a path that follows no flag. */
    private static String offerForArguments(String synopsis) {
        List<String> words = ALTERNATIVE
                .matcher(synopsis)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        if (!words.isEmpty()) {
            return "words='" + String.join(" ", words) + "' ";
        }
        return synopsis.replaceAll("(^|[ \\[(])--?[a-z-]+ \\S+", "").matches(".*(FILE|FOLDER).*")
                ? "paths=default "
                : "words=$flags ";
    }
}
