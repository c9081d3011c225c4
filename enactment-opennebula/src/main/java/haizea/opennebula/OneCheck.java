package haizea.opennebula;

import haizea.enactment.spi.Finding;
import haizea.formats.io.Xml;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.Words;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.w3c.dom.Element;

/** {@code haizea --check} for OpenNebula. It only reads. */
final class OneCheck {
    private static final int MYSELF = -1;
    private static final String ADMIN_GROUP = "0";
    private static final Pattern SUPPORTED = Pattern.compile("(6\\.(1\\d|[2-9]\\d)|7)\\..*");

    private final Oned oned;

    OneCheck(Oned oned) {
        this.oned = oned;
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        try {
            String version = String.valueOf(oned.call("system.version"));
            findings.add(
                    SUPPORTED.matcher(version).matches()
                            ? Finding.ok("OpenNebula " + version + " at " + oned.endpoint())
                            : Finding.problem(
                                    "OpenNebula " + version + " at " + oned.endpoint() + " is not a supported version",
                                    "use 6.10 or 7.x"));
            if (oned.endpoint().getScheme().equalsIgnoreCase("http")
                    && !InetAddress.getByName(oned.endpoint().getHost()).isLoopbackAddress()) {
                findings.add(Finding.warning(
                        "the password crosses the network in clear",
                        "run this server on the front-end, or give an https URL"));
            }
            findings.add(rights());
            findings.addAll(hosts());
            findings.add(Finding.ok(Words.count(new Pools(oned).vms().size(), "VM") + " in the pool"));
            findings.add(builtInScheduler(version));
        } catch (IOException e) {
            boolean isDenied = e instanceof Oned.Refused refused && refused.code == Oned.BAD_CREDENTIALS;
            findings.add(Finding.problem(
                    ExplainedException.describe(e),
                    isDenied
                            ? "put USER:PASSWORD in clear, or USER:TOKEN, in the file that ONE_AUTH names (by default ~/.one/one_auth)"
                            : "start oned, or set host and port in [opennebula], or ONE_XMLRPC"));
        }
        return findings;
    }

    /** Anyone else is shown a part of the pool, without an error. */
    private Finding rights() throws IOException {
        String mend = "oneuser addgroup " + oned.user() + " oneadmin";
        return oned.optionalDocument("user.info", MYSELF)
                .map(user -> Xml.text(user, "GID").equals(ADMIN_GROUP)
                                || Xml.all(user, "GROUPS", "ID").stream()
                                        .anyMatch(id -> id.getTextContent().equals(ADMIN_GROUP))
                        ? Finding.ok("user " + oned.user() + " is in the group oneadmin")
                        : Finding.problem(
                                "user " + oned.user()
                                        + " is not in the group oneadmin, so it cannot see or deploy others' VMs",
                                mend))
                .orElse(Finding.warning(
                        "the groups of user " + oned.user() + " cannot be read", "if it is not in oneadmin: " + mend));
    }

    private List<Finding> hosts() throws IOException {
        List<Finding> findings = new ArrayList<>();
        for (OneHost host : new Pools(oned).hosts(false).values()) {
            String problem = host.report(Map.of()).problem();
            findings.add(
                    problem.isEmpty()
                            ? Finding.ok("host " + host.name() + ": " + host.capacity())
                            : Finding.warning(
                                    "host " + host.name() + ": " + problem, "see 'onehost show " + host.id() + "'"));
        }
        if (findings.stream().noneMatch(finding -> finding.level() == Finding.Level.OK)) {
            findings.add(Finding.problem("no host takes VMs", "add one with 'onehost create', or enable one"));
        }
        return findings;
    }

    private Finding builtInScheduler(String version) throws IOException {
        Element settings = oned.optionalDocument("system.config").orElse(Xml.parse("<NONE/>"));
        if (Xml.text(settings, "VM_SUBMIT_ON_HOLD").equalsIgnoreCase("yes")) {
            return Finding.ok("VMs are created on hold, out of the built-in scheduler's reach");
        }
        if (Xml.text(settings, "SCHED_MAD", "ARGUMENTS").matches(".*-p\\s+dummy.*")) {
            return Finding.ok("the built-in scheduler is the dummy");
        }
        return Finding.warning(
                "the built-in scheduler may take pending VMs first",
                "create VMs with --hold, or "
                        + (version.startsWith("6.")
                                ? "run 'systemctl mask --now opennebula-scheduler'"
                                : "set ARGUMENTS of SCHED_MAD in oned.conf to \"-t 15 -p dummy -o dummy\""));
    }
}
