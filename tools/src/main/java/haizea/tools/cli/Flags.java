package haizea.tools.cli;

import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** A command's flags. */
public final class Flags {
    private final org.apache.commons.cli.Options options = new org.apache.commons.cli.Options();
    private final Set<String> repeatable = new HashSet<>();

    public Flags() {
        toggle("h", "help", "Show this help.");
        toggle(null, "version", "Show the version.");
    }

    public Flags toggle(@Nullable String letter, String name, String help) {
        options.addOption(letter, name, false, help);
        return this;
    }

    public Flags value(@Nullable String letter, String name, String placeholder, String help) {
        options.addOption(letter, name, true, help).getOption(name).setArgName(placeholder);
        return this;
    }

    /** A value that may be given several times. */
    public Flags values(@Nullable String letter, String name, String placeholder, String help) {
        repeatable.add(name);
        return value(letter, name, placeholder, help);
    }

    public Collection<org.apache.commons.cli.Option> declared() {
        return options.getOptions();
    }

    public CommandLine parse(String[] arguments) {
        try {
            CommandLine line = DefaultParser.builder()
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, arguments);
            for (org.apache.commons.cli.Option given : line.getOptions()) {
                if (given.hasArg()
                        && !repeatable.contains(given.getLongOpt())
                        && line.getOptionValues(given).length > 1) {
                    throw new InputException("--" + given.getLongOpt() + " is given twice");
                }
            }
            return line;
        } catch (ParseException e) {
            throw new InputException(e.getMessage() + "; see --help");
        }
    }

    public void printHelp(PrintWriter out) {
        Map<String, String> lines = new LinkedHashMap<>();
        for (org.apache.commons.cli.Option option : options.getOptions()) {
            String letter = option.getOpt() == null ? "    " : "-" + option.getOpt() + ", ";
            lines.put(
                    letter + "--" + option.getLongOpt() + (option.hasArg() ? " " + option.getArgName() : ""),
                    option.getDescription());
        }
        int width = lines.keySet().stream().mapToInt(String::length).max().orElse(0);
        lines.forEach((flag, help) -> out.println("  " + flag + " ".repeat(width - flag.length() + 2) + help));
    }

    public static void refuseArguments(CommandLine line) {
        if (!line.getArgList().isEmpty()) {
            throw new InputException(
                    "unexpected argument " + Words.quote(line.getArgList().get(0)) + "; see --help");
        }
    }

    public static void require(CommandLine line, String flag) {
        read(line, flag, null, text -> text);
    }

    /** As {@link #read}, for a whole number. */
    public static long whole(CommandLine line, String flag, @Nullable String byDefault, long least, long most) {
        return read(line, flag, byDefault, text -> Values.whole(text, least, most));
    }

    /** A flag's value, as the parser reads it. Without a default, the flag is required. */
    public static <T> T read(CommandLine line, String flag, @Nullable String byDefault, Function<String, T> parser) {
        String text = line.getOptionValue(flag, byDefault);
        if (text == null) {
            throw new InputException("give --" + flag + "; see --help");
        }
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new InputException("--" + flag + " is " + Words.quote(text) + ": " + e.getMessage());
        }
    }
}
