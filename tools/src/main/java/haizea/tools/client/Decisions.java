package haizea.tools.client;

import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.formats.text.Words;
import haizea.tools.client.http.Answer;
import java.util.List;

/** Says in a sentence where a lease stands. */
final class Decisions {
    private Decisions() {}

    static boolean isRejected(Answer lease) {
        return lease.text("state").startsWith(LeaseState.REJECTED.label());
    }

    static String of(Answer lease) {
        String price = lease.decimal("price");
        return Words.oneLine(sentence(lease) + (price.equals("0") ? "" : " The price is " + price + "."));
    }

    private static String sentence(Answer lease) {
        String start = lease.text("start");
        String hosts = lease.text("hosts");
        String where = (hosts.chars().allMatch(Character::isDigit) ? " on host " : " on hosts ") + hosts;
        if (isRejected(lease)) {
            return "It was rejected: " + lease.text("reason") + ".";
        }
        if (lease.text("state").equals(LeaseState.ACTIVE.label())) {
            return "It is running" + where + ", until " + lease.text("end") + ".";
        }
        if (lease.text("state").endsWith(LeaseState.QUEUED.label())) {
            return "It is queued: " + lease.text("waits_for") + "."
                    + (start.isEmpty() ? "" : " It is expected to start at " + start + ".");
        }
        if (lease.text("start_is").isEmpty()) {
            return "It is " + lease.text("state")
                    + (lease.text("reason").isEmpty() ? "." : ": " + lease.text("reason") + ".");
        }
        if (lease.text("type").equals(LeaseType.DEADLINE.label())) {
            return "It will end by its deadline; for now it is planned from " + start + " to " + lease.text("end")
                    + ".";
        }
        return (lease.text("start_is").equals("promise") ? "It starts at " : "It is expected to start at ") + start
                + where + ".";
    }

    /** For a dry run. */
    static String wouldBe(Answer lease) {
        if (isRejected(lease)) {
            return Words.oneLine("It would be rejected: " + lease.text("reason") + ".");
        }
        List<String> displaced = lease.texts("preempts");
        return (lease.text("start").isEmpty()
                        ? "It would be queued, with no start in sight"
                        : "It would start at " + lease.text("start")
                                + (lease.text("start_is").equals("promise") ? ", as a promise" : ", by an estimate"))
                + (displaced.isEmpty()
                        ? "."
                        : ", and these leases would give way: " + String.join(", ", displaced) + ".");
    }
}
