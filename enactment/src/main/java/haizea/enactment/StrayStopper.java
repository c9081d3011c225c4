package haizea.enactment;

import static haizea.slottable.Interval.NEVER;

import haizea.formats.log.LogLevel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stops the domains that bear our mark and that no lease can adopt. Each is asked first, and its disk stays. */
final class StrayStopper {
    private static final long RETRY_MILLIS = 10_000;

    private static final class Stray {
        final long foundAt;
        long dueAt = Long.MIN_VALUE;
        String told = "";

        Stray(long foundAt) {
            this.foundAt = foundAt;
        }
    }

    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final Map<String, Stray> strays = new HashMap<>();

    StrayStopper(Workshop shop, Watch watch, Actions actions) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
    }

    void stop(List<Sighting> sightings) {
        Map<String, Stray> earlier = Map.copyOf(strays);
        strays.clear();
        for (Sighting seen : sightings) {
            String key = seen.name() + " on " + seen.host();
            Stray stray = earlier.getOrDefault(key, new Stray(shop.now()));
            strays.put(key, stray);
            if (seen.status() != Sighting.Status.BUSY && shop.now() >= stray.dueAt) {
                stop(seen, stray, key);
            }
        }
    }

    /** It is asked again and again, since a guest that is still booting does not listen. */
    private void stop(Sighting seen, Stray stray, String key) {
        boolean force = seen.status() != Sighting.Status.RUNNING
                || shop.now() - stray.foundAt >= shop.patience().unplannedShutdown();
        stray.dueAt = NEVER;
        actions.begin(
                force ? Actions.Kind.DESTROY : Actions.Kind.SHUT_DOWN,
                seen.host(),
                () -> shop.hypervisor().stopStray(seen.name(), seen.host(), force),
                (failure, millis) -> {
                    String outcome = failure != null
                            ? "it cannot be stopped: " + Workshop.describe(failure)
                            : force
                                    ? "it was switched off; its disk is kept"
                                    : "it was asked to shut down; its disk is kept";
                    if (!outcome.equals(stray.told)) {
                        stray.told = outcome;
                        shop.desk().log(LogLevel.STATUS, "No lease has " + key + ", and " + outcome);
                    }
                    stray.dueAt = shop.now() + RETRY_MILLIS;
                    watch.lookAgainAt(seen.host());
                });
    }
}
