package haizea.enactment;

/** A disk that is being read. It stays until {@code giveBack} is run, on the supervisor's thread. */
public record Loan(String name, String host, Runnable giveBack) {}
