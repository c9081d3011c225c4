package haizea.opennebula;

/**
 * The shell's patterns. The JDK's become regular expressions, with which a user's pattern could stall the scheduler.
 */
final class Glob {
    private Glob() {}

    static boolean matches(String pattern, String text) {
        int at = 0;
        int afterStar = -1;
        int starTook = 0;
        for (int read = 0; read < text.length(); ) {
            int next = at < pattern.length() ? after(pattern, at, text.charAt(read)) : -1;
            if (pattern.startsWith("*", at)) {
                afterStar = ++at;
                starTook = read;
            } else if (next >= 0) {
                at = next;
                read++;
            } else if (afterStar >= 0) {
                at = afterStar;
                read = ++starTook;
            } else {
                return false;
            }
        }
        return pattern.substring(at).chars().allMatch(rest -> rest == '*');
    }

    /** Where the pattern goes on if its next item takes the character, or -1. */
    private static int after(String pattern, int at, char character) {
        boolean isNegated = pattern.startsWith("[!", at) || pattern.startsWith("[^", at);
        int first = at + (isNegated ? 2 : 1);
        int close = pattern.charAt(at) == '[' ? pattern.indexOf(']', first + 1) : -1;
        if (close < 0) {
            return pattern.charAt(at) == '?' || pattern.charAt(at) == character ? at + 1 : -1;
        }
        boolean isListed = false;
        for (int item = first; item < close; ) {
            int last = item + 2 < close && pattern.charAt(item + 1) == '-' ? item + 2 : item;
            isListed |= pattern.charAt(item) <= character && character <= pattern.charAt(last);
            item = last + 1;
        }
        return isListed != isNegated ? close + 1 : -1;
    }
}
