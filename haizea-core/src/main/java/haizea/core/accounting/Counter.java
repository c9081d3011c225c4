package haizea.core.accounting;

/** A value over time. The ledger gets the first and last values, and what an instant ended with if it is new. */
public final class Counter {
    private final Ledger ledger;
    private final int number;
    private final long origin;
    private long time;
    private double value;
    private double written = Double.NaN;

    Counter(Ledger ledger, int number, long origin) {
        this.ledger = ledger;
        this.number = number;
        this.origin = origin;
        this.time = origin;
    }

    public double value() {
        return value;
    }

    public void add(double amount, long now) {
        set(value + amount, now);
    }

    public void set(double newValue, long now) {
        if (now != time && value != written) {
            ledger.sample(number, time - origin, value);
            written = value;
        }
        time = now;
        value = newValue;
    }

    void close(long now) {
        set(value, now);
        ledger.sample(number, now - origin, value);
    }
}
