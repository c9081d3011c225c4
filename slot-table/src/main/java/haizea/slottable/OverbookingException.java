package haizea.slottable;

/** A reservation did not fit. The table is as it was before the attempt. */
public final class OverbookingException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    OverbookingException(Placement placement, Interval interval) {
        super("No room for " + placement + " in " + interval);
    }
}
