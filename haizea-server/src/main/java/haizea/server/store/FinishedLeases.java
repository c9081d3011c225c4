package haizea.server.store;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** Finished leases in memory, by id and by user and state. Immutable. */
public record FinishedLeases(TreePMap<Integer, Lease> byId, PMap<Term, TreePMap<Integer, Lease>> byTerm) {
    public static final FinishedLeases NONE = new FinishedLeases(TreePMap.empty(), HashTreePMap.empty());

    /**
     * What an index is looked up by. Each lease is under its user's term, and under that for anybody, whose user is
     * null.
     */
    public record Term(@Nullable String user, LeaseState state) {
        private static List<Term> of(Lease lease) {
            return List.of(
                    new Term(null, lease.state()), new Term(lease.request().user(), lease.state()));
        }
    }

    /** A lease that has finished never changes again. */
    public FinishedLeases plus(Lease lease) {
        PMap<Term, TreePMap<Integer, Lease>> terms = byTerm;
        for (Term term : Term.of(lease)) {
            terms = terms.plus(term, under(term).plus(lease.id(), lease));
        }
        return new FinishedLeases(byId.plus(lease.id(), lease), terms);
    }

    public FinishedLeases plusAll(Collection<Lease> leases) {
        FinishedLeases all = this;
        for (Lease lease : leases) {
            all = all.plus(lease);
        }
        return all;
    }

    FinishedLeases minusFirst() {
        Lease first = requireNonNull(byId.firstEntry()).getValue();
        PMap<Term, TreePMap<Integer, Lease>> terms = byTerm;
        for (Term term : Term.of(first)) {
            TreePMap<Integer, Lease> rest = under(term).minus(first.id());
            terms = rest.isEmpty() ? terms.minus(term) : terms.plus(term, rest);
        }
        return new FinishedLeases(byId.minus(first.id()), terms);
    }

    public List<Lease> select(LeaseQuery query) {
        return query.states().stream()
                .map(state -> query.among(under(new Term(query.user(), state)))
                        .limit(query.limit())
                        .toList())
                .reduce(List.of(), query::merge);
    }

    private TreePMap<Integer, Lease> under(Term term) {
        return byTerm.getOrDefault(term, TreePMap.empty());
    }
}
