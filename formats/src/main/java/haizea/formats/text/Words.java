package haizea.formats.text;

import haizea.slottable.Placement;
import haizea.slottable.Run;
import java.util.BitSet;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Puts users' words into messages. */
public final class Words {
    private static final int LONGEST_QUOTE = 80;

    private Words() {}

    public static String quote(String text) {
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }

    /** Without control characters, so that it can neither forge a line nor steer a terminal. */
    public static String oneLine(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (Character.isISOControl(characters[i])) {
                characters[i] = ' ';
            }
        }
        return new String(characters);
    }

    /** The known word that this one is probably a mistyping of. */
    public static Optional<String> nearest(String word, Collection<String> known) {
        String best = null;
        int limit = word.length() <= 4 ? 1 : Math.min(4, 1 + word.length() / 5);
        for (String candidate : known) {
            int distance = new LevenshteinDistance(limit)
                    .apply(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance >= 0 && (best == null || distance < limit)) {
                best = candidate;
                limit = distance;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Such as {@code ; did you mean 'backfilling'?}, or nothing. */
    public static String suggestion(String word, Collection<String> known) {
        return nearest(word, known)
                .map(near -> "; did you mean '" + near + "'?")
                .orElse("");
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Such as {@code 1-4,7}. */
    public static String hostRanges(Placement placement, String separator) {
        BitSet hosts = new BitSet();
        for (Run run : placement.runs()) {
            hosts.set(run.firstHost() + 1, run.endHost() + 1);
        }
        StringJoiner text = new StringJoiner(separator);
        for (int first = hosts.nextSetBit(0); first >= 0; first = hosts.nextSetBit(hosts.nextClearBit(first))) {
            int last = hosts.nextClearBit(first) - 1;
            text.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return text.toString();
    }
}
