package haizea.enactment.disks;

/** A disk that is being read. It stays until {@code giveBack} is run, on the supervisor's thread. */
public record DiskHandle(String name, String host, Runnable giveBack) {}
