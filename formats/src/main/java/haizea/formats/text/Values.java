package haizea.formats.text;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Capacity;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Reads single values as users write them. A bad one throws an exception whose message says what is expected. */
public final class Values {
    private Values() {}

    public static long whole(String text, long least, long most) {
        try {
            long value = Long.parseLong(text.strip());
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(expectedWhole(least, most), e);
        }
        throw new IllegalArgumentException(expectedWhole(least, most));
    }

    private static String expectedWhole(long least, long most) {
        return "expected a whole number from " + least + " to " + most;
    }

    public static double decimal(String text, double least, double most) {
        try {
            // The JDK's parser alone takes too much, such as 0x1p3 and 2d.
            double value = text.chars().allMatch(Values::belongsInADecimal) ? Double.parseDouble(text) : Double.NaN;
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(expectedDecimal(least, most), e);
        }
        throw new IllegalArgumentException(expectedDecimal(least, most));
    }

    private static boolean belongsInADecimal(int character) {
        return character <= ' ' || "0123456789+-.eE".indexOf(character) >= 0;
    }

    private static String expectedDecimal(double least, double most) {
        return "expected a number from " + plain(least) + " to " + plain(most) + ", with a point before any decimals";
    }

    /** Without an exponent, and without decimals if it is whole. */
    public static String plain(double number) {
        return number == (double) (long) number
                ? Long.toString((long) number)
                : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    /** A number of cores, as percent of one. */
    public static long cores(String text) {
        return Math.round(100 * decimal(text, 0.01, 1e6));
    }

    public static boolean yesOrNo(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("expected true or false, yes or no");
        };
    }

    /** Such as {@code CPU:100 Memory:1024}, with spaces or commas between. Letter case does not matter in names. */
    public static Map<String, Long> amounts(String text) {
        Map<String, Long> amounts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String word :
                StringUtils.normalizeSpace(text).replaceAll(" ?: ?", ":").split("[\\s,]+", 0)) {
            int colon = word.indexOf(':');
            if (colon <= 0 && !word.isEmpty()) {
                throw new IllegalArgumentException("expected NAME:AMOUNT, not " + Words.quote(word));
            }
            if (colon > 0) {
                addAmount(amounts, word.substring(0, colon), word.substring(colon + 1));
            }
        }
        return amounts;
    }

    public static void addAmount(Map<String, Long> amounts, String resource, String amount) {
        if (resource.isEmpty()) {
            throw new IllegalArgumentException("a resource needs a name");
        }
        if (amounts.put(resource, whole(amount, 0, Capacity.MAX_AMOUNT)) != null) {
            throw new IllegalArgumentException(resource + " is given twice");
        }
    }

    /** A path, with a leading {@code ~} for the home folder. */
    public static Path path(String text) {
        if (text.equals("~") || text.startsWith("~/")) {
            return Path.of(
                    requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")), text.substring(1));
        }
        return Path.of(text);
    }
}
