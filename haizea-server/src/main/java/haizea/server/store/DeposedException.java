package haizea.server.store;

/** Another writer has begun a later epoch. Nothing was stored, and nothing more will be for this writer. */
public final class DeposedException extends StoreException {
    private static final long serialVersionUID = 1;

    public DeposedException(long epoch, long current) {
        super("another writer has taken over the store: it is in epoch " + current + ", and this one began epoch "
                + epoch);
    }
}
