package haizea.server;

import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.config.options.Options;
import haizea.config.options.ServerOptions;
import haizea.server.api.Api;
import haizea.server.api.routes.AvailabilityRoutes;
import haizea.server.api.routes.ChangeRoutes;
import haizea.server.api.routes.EventRoutes;
import haizea.server.api.routes.LeaseInspector;
import haizea.server.api.routes.LeaseRoutes;
import haizea.server.api.routes.ListRoutes;
import haizea.server.api.routes.MachineRoutes;
import haizea.server.api.routes.MaintenanceRoutes;
import haizea.server.api.routes.SiteRoutes;
import haizea.server.api.routes.SubmissionRoutes;
import haizea.server.api.routes.TimelineRoutes;
import haizea.server.api.routes.UsageRoutes;
import haizea.server.engine.Enactor;
import haizea.server.engine.Engine;
import haizea.server.events.EventLog;
import haizea.server.hosts.SupervisorThread;
import haizea.server.http.Router;
import haizea.server.rpc.RpcMethods;
import haizea.server.service.LeaseService;
import haizea.server.service.MachineService;
import haizea.server.service.MaintenanceService;
import haizea.server.service.SubmissionService;
import haizea.server.store.LeaseStore;
import haizea.server.usage.Usage;
import haizea.server.web.AccessGuard;
import haizea.server.web.Monitoring;
import haizea.server.web.SiteRouter;
import java.time.Clock;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Puts the services behind the server's interfaces: XML-RPC, the JSON API, the page and the monitoring. */
final class RouterSetup {
    private final Configuration config;
    private final Clock clock;
    private final Engine engine;
    private final LeaseStore store;
    private final Enactor enactor;
    private final LeaseService leases;
    private final @Nullable MachineService machines;
    private final SubmissionService submissions;

    /** The supervisor is null if the hosts are simulated. */
    RouterSetup(
            Configuration config,
            Clock clock,
            Engine engine,
            LeaseStore store,
            Enactor enactor,
            @Nullable SupervisorThread supervisor) {
        this.config = config;
        this.clock = clock;
        this.engine = engine;
        this.store = store;
        this.enactor = enactor;
        leases = new LeaseService(engine, store, clock.getZone());
        machines = supervisor == null ? null : new MachineService(supervisor, enactor, leases);
        submissions = new SubmissionService(
                engine,
                new SubmissionService.Bounds(config.get(ServerOptions.MAX_LEASES), config.get(ServerOptions.MAX_VMS)),
                machines);
    }

    LeaseService leases() {
        return leases;
    }

    Router router(AccessGuard guard, EventLog events, Usage usage) {
        return new SiteRouter(
                guard,
                new RpcMethods(leases, submissions, enactor, clock.getZone()),
                api(events, usage),
                new Monitoring(engine, store, enactor, events));
    }

    private Api api(EventLog events, Usage usage) {
        ZoneId zone = clock.getZone();
        Options.Mode mode = config.get(Options.MODE);
        boolean vmsGetAddresses = mode == Options.Mode.LIBVIRT
                && !config.get(LibvirtOptions.NETWORK).matches("(?i)none|user");
        LeaseInspector inspector = new LeaseInspector(leases, machines, vmsGetAddresses, zone);
        MaintenanceService maintenance = new MaintenanceService(engine, store, enactor);
        return Api.of(
                new SubmissionRoutes(submissions, leases, inspector, zone),
                new LeaseRoutes(leases, inspector, zone),
                new ChangeRoutes(leases, inspector, machines, config.get(ServerOptions.MAX_VMS), zone),
                new ListRoutes(leases, enactor, clock),
                new AvailabilityRoutes(leases, zone),
                new TimelineRoutes(leases, maintenance, clock),
                new SiteRoutes(enactor, mode, clock),
                new UsageRoutes(usage, clock),
                new MaintenanceRoutes(maintenance, machines, enactor, clock),
                new EventRoutes(events),
                new MachineRoutes(machines));
    }
}
