package lab;

import haizea.config.plugin.Parameters;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Stage;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.policy.QueueOrder;
import haizea.slottable.Vacancy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The plug-ins of PluginFaultTest. They are outside our packages, since only such names are taken for classes. */
public final class Faulty {
    private Faulty() {}

    /** Fails on leases of three VMs, but only once they are accepted. */
    public static final class ThreeVms implements PlacementModule {
        private final Set<Integer> planned = new HashSet<>();

        @Override
        public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
            if (placing.vms() == 3 && planned.contains(placing.request().id())) {
                throw new ArithmeticException("three");
            }
        }

        @Override
        public void leaseChanged(Lease before, Lease after, long now) {
            planned.add(after.id());
        }
    }

    public static final class MovesNothing implements PlacementModule {
        @Override
        public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {}

        @Override
        public boolean movesVms() {
            return true;
        }

        @Override
        public List<Move> rebalance(List<List<SiteLoad.Vm>> vmsByHost, SiteLoad load) {
            return vmsByHost.get(0).stream().anyMatch(SiteLoad.Vm::movable)
                    ? Collections.singletonList(null)
                    : List.of();
        }
    }

    /** Leaves its thread interrupted, and asks for too much memory for a lease of three VMs. */
    public static final class Careless implements AdmissionPolicy {
        @Override
        public Optional<String> objection(LeaseRequest request) {
            Thread.currentThread().interrupt();
            return request.nodes().count() == 3
                    ? Optional.of("" + new long[Integer.MAX_VALUE].length)
                    : Optional.empty();
        }
    }
    /** Fails when a lease enters a stage. */
    public static final class OnStage implements QueueOrder {
        private final Stage stage;

        public OnStage(Parameters parameters) {
            stage = Stage.valueOf(parameters.text("stage", ""));
        }

        @Override
        public long rank(Lease lease) {
            return lease.arrival();
        }

        @Override
        public void leaseChanged(Lease before, Lease after, long now) {
            if (after.stage() == stage) {
                throw new NoClassDefFoundError("lab/Missing");
            }
        }
    }

    /** Fails on leases of three VMs, and cannot be made without its file. */
    public static final class NeedsFile implements AdmissionPolicy {
        public NeedsFile(Parameters parameters) throws IOException {
            Files.size(Path.of(parameters.text("file", "")));
        }

        @Override
        public Optional<String> objection(LeaseRequest request) {
            return request.nodes().count() == 3 ? Optional.of(List.<String>of().get(0)) : Optional.empty();
        }
    }
}
