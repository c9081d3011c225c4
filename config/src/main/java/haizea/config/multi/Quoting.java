package haizea.config.multi;

import haizea.formats.text.Words;
import java.util.regex.Pattern;

/** Keeps names and paths as text in scripts. */
public final class Quoting {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{M}\\p{N}_+=.,:/@-]+");

    private final boolean isShell;

    Quoting(String template) {
        isShell = Pattern.compile("\\s*#!.*\\b(ba|da|k|z)?sh\\b")
                .matcher(template)
                .lookingAt();
    }

    /** One word of a POSIX shell. */
    public static String shell(String text) {
        return PLAIN.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** One word between the double quotes of HTCondor's {@code arguments}. */
    private static String condor(String text) {
        if (!Words.oneLine(text).equals(text) || text.contains("$$")) {
            throw new IllegalArgumentException("HTCondor cannot take $$ or a control character as text");
        }
        return PLAIN.matcher(text).matches()
                ? text
                : "'" + text.replace("'", "''").replace("\"", "\"\"").replace("$", "$(DOLLAR)") + "'";
    }

    static String filtered(String text, String filter) {
        return switch (filter) {
            case "sh" -> shell(text);
            case "condor" -> condor(text);
            case "n" -> text;
            default ->
                throw new IllegalArgumentException(
                        "there is no filter " + Words.quote(filter) + "; use sh, condor or n");
        };
    }

    /**
     * Without a filter, we cannot know how often the text will be read as code. So the most that it may hold is a
     * space, which can split a word but cannot run anything.
     */
    String unfiltered(String text, String lineBefore) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        if (isShell && PLAIN.matcher(text.replace(" ", "")).matches()) {
            boolean inQuotes = lineBefore
                    .replaceAll("\\\\.|\"(\\\\.|[^\"\\\\])*+\"|'[^']*'", "")
                    .matches(".*[\"'].*");
            return inQuotes ? text : shell(text);
        }
        throw new IllegalArgumentException(
                "the script would not read that as text; quote it with a filter, as in ${configfile | sh} or ${configfile | condor}");
    }
}
