package haizea.core.lease;

import org.jspecify.annotations.Nullable;

/** A number of like hosts, or of like VMs. */
public record NodeSet(int count, Capacity each) {
    public NodeSet {
        if (count < 1) {
            throw new IllegalArgumentException("A node-set needs at least one node, not " + count);
        }
    }

    // Written out because the generated methods are linked at run time, which short commands feel.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NodeSet set && count == set.count && each.equals(set.each);
    }

    @Override
    public int hashCode() {
        return 31 * each.hashCode() + count;
    }
}
