package haizea.enactment.spi;

/**
 * One result of {@code haizea --check}.
 *
 * @param mend what to do about it; empty if all is well
 */
public record Finding(Level level, String text, String mend) {
    public enum Level {
        OK,
        WARNING,
        PROBLEM
    }

    public static Finding ok(String text) {
        return new Finding(Level.OK, text, "");
    }

    public static Finding warning(String text, String mend) {
        return new Finding(Level.WARNING, text, mend);
    }

    public static Finding problem(String text, String mend) {
        return new Finding(Level.PROBLEM, text, mend);
    }
}
