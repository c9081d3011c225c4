package haizea.core.accounting;

/**
 * What became of one lease.
 *
 * @param start with {@code end}, bounds the runs that counted; meaningless while {@code ran} is 0
 */
public record LeaseRow(
        int id,
        String type,
        String state,
        long submit,
        long start,
        long end,
        long ran,
        int vms,
        String user,
        String reason) {
    /** For a lease that ran. */
    public double slowdown() {
        return Delays.slowdown(end - submit, ran);
    }
}
