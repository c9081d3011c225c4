package haizea.core.lease;

import org.jspecify.annotations.Nullable;

/** The image that a lease's VMs boot from. */
public record DiskImage(String id, long megabytes) {
    // Written out for the same reason as in NodeSet.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof DiskImage image && megabytes == image.megabytes && id.equals(image.id));
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }
}
