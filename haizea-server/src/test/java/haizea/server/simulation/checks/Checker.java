package haizea.server.simulation.checks;

import haizea.server.simulation.StoreCopy;
import haizea.server.store.Batch;
import haizea.server.store.LeaseStore;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Watches one property from outside the server. It collects what it finds, since a future would swallow a throw. */
public abstract class Checker {
    public final Set<String> findings = new LinkedHashSet<>();

    /** A record is about to be written. */
    void writing(Batch batch) {}

    /** The store has said that it was written, or that it was not. */
    void written(boolean isStored) {}

    public void reopened(LeaseStore store) {}

    /** The store was replaced by this backup. */
    public void restored(StoreCopy backup) {}

    public void eachSecond() {}

    /** The faults have stopped, and the server has had its time to recover. */
    public void atEnd() {}

    final void require(boolean condition, Supplier<String> finding) {
        if (!condition) {
            findings.add(finding.get());
        }
    }
}
