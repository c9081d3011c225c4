package haizea.server.service;

import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.server.access.Caller;
import haizea.server.engine.CommandQueue;
import haizea.server.engine.Enactor;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.MaintenanceWindows;
import haizea.server.engine.Refusal;
import haizea.server.store.LeaseStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;

/** Takes hosts out of service and back. Only admins may. Thread-safe. */
public final class MaintenanceService {
    private static final int MOST_WINDOWS = 1000;

    private final CommandQueue engine;
    private final LeaseStore store;
    private final Enactor enactor;

    public MaintenanceService(CommandQueue engine, LeaseStore store, Enactor enactor) {
        this.engine = engine;
        this.store = store;
        this.enactor = enactor;
    }

    public List<Maintenance> windows(long now) {
        return MaintenanceWindows.all(store.snapshot(), enactor.hosts()).stream()
                .filter(window -> window.end() > now)
                .toList();
    }

    /** The window is asked for with the scheduler's time, and its id is ignored. */
    public CompletableFuture<MaintenancePlanner.Result> close(
            Caller caller, LongFunction<Maintenance> asked, MaintenancePlanner.Mode mode) {
        Permissions.requireAdmin(caller, "plan maintenance");
        return engine.ask(EngineCommand.Kind.CHANGE, transaction -> {
            Maintenance wanted = Refusal.ofBadInput(() -> asked.apply(transaction.now()));
            if (wanted.end() <= Math.max(wanted.start(), transaction.now())) {
                throw new Refusal(
                        Refusal.Kind.BAD_REQUEST, "the maintenance would end before it begins, or in the past");
            }
            if (store.snapshot().records().count(MaintenanceWindows.WINDOWS) >= MOST_WINDOWS) {
                throw new Refusal(
                        Refusal.Kind.TOO_MANY_WINDOWS, "there are " + MOST_WINDOWS + " maintenance windows already");
            }
            MaintenancePlanner.Result result = transaction
                    .scheduler()
                    .maintain()
                    .close(
                            new Maintenance(
                                    MaintenanceWindows.nextId(transaction),
                                    wanted.hosts(),
                                    wanted.start(),
                                    wanted.end(),
                                    wanted.reason()),
                            mode);
            if (result.isMade()) {
                MaintenanceWindows.keep(transaction, result.maintenance(), enactor.hosts());
            }
            return result;
        });
    }

    public CompletableFuture<Integer> open(Caller caller, int id) {
        Permissions.requireAdmin(caller, "plan maintenance");
        return engine.ask(EngineCommand.Kind.CHANGE, transaction -> {
            if (transaction.get(MaintenanceWindows.WINDOWS.key(id)).isEmpty()) {
                throw new Refusal(Refusal.Kind.NOT_FOUND, "there is no maintenance " + id);
            }
            transaction.scheduler().maintain().open(id);
            transaction.records().remove(MaintenanceWindows.WINDOWS.key(id));
            return id;
        });
    }
}
