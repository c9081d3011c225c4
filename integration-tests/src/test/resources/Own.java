package lab;

import haizea.config.plugin.Parameters;
import haizea.core.accounting.Books;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Site;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.placement.TaskMapper;
import haizea.core.placement.Tasks;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.policy.PreemptionPolicy;
import haizea.core.policy.PricingPolicy;
import haizea.core.policy.QueueOrder;
import haizea.slottable.Vacancy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The plug-ins of PluginTest. It is a resource so that they stay off the class path. */
public final class Own {
    public static final class Ruthless implements PreemptionPolicy {
        public boolean mayPreempt(LeaseRequest newcomer, Lease victim) {
            return true;
        }
    }

    public static final class Flat implements PricingPolicy {
        private final double rate;

        public Flat(Parameters parameters) {
            rate = parameters.number("rate", 1);
        }

        public double rate(LeaseRequest request) {
            return rate;
        }
    }

    public static final class LastHosts implements PlacementModule {
        public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
            List<Vacancy> offered = List.copyOf(vacancies);
            vacancies.clear();
            for (Vacancy vacancy : offered) {
                for (int i = 0; i < vacancy.hosts(); i++) {
                    vacancies.add(0, vacancy.part(vacancy.firstHost() + i, 1));
                }
            }
        }
    }

    public static final class Echo implements Probe {
        public Echo() {}

        public Echo(Parameters parameters, Books books, Site site) {
            String name = parameters.text("name", "") + " on " + site.hosts().count() + " hosts";
            books.ledger().runFigure(name, parameters.seconds("seconds", 0));
        }
    }

    public static final class OneHost implements TaskMapper {
        private final int host;

        public OneHost(Parameters parameters) {
            host = (int) parameters.whole("host", 0);
        }

        public int[] map(Tasks tasks) {
            int[] hosts = new int[tasks.count()];
            Arrays.fill(hosts, host);
            return hosts;
        }

        public boolean mapsBatches() {
            return true;
        }
    }

    public static class Silent implements AdmissionPolicy {
        public Optional<String> objection(LeaseRequest request) {
            return null;
        }
    }

    public static final class Needy extends Silent {
        public Needy(int more) {}
    }

    public static final class Broken implements AdmissionPolicy {
        public Optional<String> objection(LeaseRequest request) {
            return Optional.of(request.image().id());
        }
    }

    public static final class AllEqual implements QueueOrder {
        public long rank(Lease lease) {
            return 0;
        }
    }

    public static final class Fickle implements QueueOrder {
        private long calls;

        public long rank(Lease lease) {
            return calls++;
        }
    }

    public static final class Narrow implements PlacementModule {
        public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
            vacancies.clear();
        }
    }

    public static final class Greedy implements PlacementModule {
        public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
            vacancies.add(vacancies.get(0));
        }
    }

    public static final class Restless implements PlacementModule {
        public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {}

        public boolean movesVms() {
            return true;
        }

        public List<Move> rebalance(List<List<SiteLoad.Vm>> vmsByHost, SiteLoad load) {
            return List.of(new Move(1, 0, load.hosts()));
        }
    }
}
