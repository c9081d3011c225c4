package haizea.tools.operator;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.enactment.spi.Finding;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.text.Words;
import haizea.server.ServerSetup;
import haizea.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** {@code haizea --check}. */
final class SetupReport {
    private SetupReport() {}

    /** Returns the exit status. A mistake in the configuration itself is an {@link InputException}. */
    static int print(Configuration config, Console console) {
        List<Finding> findings = new ArrayList<>();
        if (config.isReplay()) {
            findings.add(Finding.ok(new Simulation(config, console).describe()));
        } else {
            findings.addAll(ServerSetup.check(config, console::warn));
        }
        try (Hypervisor hypervisor = Hypervisors.of(config)) {
            findings.addAll(hypervisor == null ? List.of() : hypervisor.check());
        }
        for (Finding finding : findings) {
            console.out()
                    .println(String.format("%-9s", finding.level().name().toLowerCase(Locale.ROOT))
                            + Words.oneLine(finding.text()));
            if (!finding.mend().isEmpty()) {
                console.out().println("         To mend: " + Words.oneLine(finding.mend()));
            }
        }
        long problems = findings.stream()
                .filter(finding -> finding.level() == Finding.Level.PROBLEM)
                .count();
        console.out().println(problems == 0 ? "No problems found." : Words.count(problems, "problem") + " found.");
        return problems == 0 ? 0 : 1;
    }
}
