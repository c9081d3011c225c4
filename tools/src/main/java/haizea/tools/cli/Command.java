package haizea.tools.cli;

import haizea.config.Console;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** One of the programs in {@code bin/}. */
public interface Command {
    /** What follows the command's name in its usage line. */
    default String synopsis() {
        return "[OPTION...]";
    }

    String purpose();

    Flags flags();

    /** Returns the exit status. A user's mistake is an {@link InputException}. */
    int run(CommandLine line, Console console);

    /** For one command to use another. */
    default int call(Console console, List<String> arguments) {
        return run(flags().parse(arguments.toArray(String[]::new)), console);
    }
}
