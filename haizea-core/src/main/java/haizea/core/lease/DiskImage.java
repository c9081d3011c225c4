package haizea.core.lease;

/** The image that a lease's VMs boot from. */
public record DiskImage(String id, long megabytes) {}
