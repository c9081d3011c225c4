package haizea.tools;

import haizea.formats.text.InputException;
import haizea.tools.benchmark.BenchmarkCommand;
import haizea.tools.cli.Command;
import haizea.tools.client.CancelLeaseCommand;
import haizea.tools.client.DeleteImageCommand;
import haizea.tools.client.FindSlotCommand;
import haizea.tools.client.LeaseDisksCommand;
import haizea.tools.client.ListHostsCommand;
import haizea.tools.client.ListImagesCommand;
import haizea.tools.client.ListLeasesCommand;
import haizea.tools.client.MaintenanceCommand;
import haizea.tools.client.RebootLeaseCommand;
import haizea.tools.client.RequestLeaseCommand;
import haizea.tools.client.ShowLeaseCommand;
import haizea.tools.client.UnclaimedDisksCommand;
import haizea.tools.client.UpdateLeaseCommand;
import haizea.tools.client.UsageCommand;
import haizea.tools.client.WatchEventsCommand;
import haizea.tools.experiment.ExperimentCommand;
import haizea.tools.export.ConvertDataCommand;
import haizea.tools.operator.BackupCommand;
import haizea.tools.operator.HaizeaCommand;
import haizea.tools.operator.RestoreCommand;
import haizea.tools.operator.TokenCommand;
import haizea.tools.report.ReportCommand;
import haizea.tools.sweep.GenerateConfigsCommand;
import haizea.tools.sweep.GenerateScriptsCommand;
import haizea.tools.sweep.SweepCommand;
import haizea.tools.workload.AnnotateCommand;
import haizea.tools.workload.GenerateCommand;
import haizea.tools.workload.StatsCommand;
import haizea.tools.workload.SwfToLwfCommand;
import haizea.tools.workload.TextToLwfCommand;

/** The command that each launcher in {@code bin/} stands for. */
public final class Commands {
    private Commands() {}

    /** A switch loads only the chosen class. The clients need that, as their class path lacks the server. */
    public static Command named(String name) {
        return switch (name) {
            case "haizea" -> new HaizeaCommand();
            case "haizea-convert-data" -> new ConvertDataCommand();
            case "haizea-swf2lwf" -> new SwfToLwfCommand();
            case "haizea-lwf2xml" -> new TextToLwfCommand();
            case "haizea-lwf-stats" -> new StatsCommand();
            case "haizea-lwf-generate" -> new GenerateCommand();
            case "haizea-lwf-annotate" -> new AnnotateCommand();
            case "haizea-generate-configs" -> new GenerateConfigsCommand();
            case "haizea-generate-scripts" -> new GenerateScriptsCommand();
            case "haizea-sweep" -> new SweepCommand();
            case "haizea-report" -> new ReportCommand();
            case "haizea-request-lease" -> new RequestLeaseCommand();
            case "haizea-cancel-lease" -> new CancelLeaseCommand();
            case "haizea-list-leases" -> new ListLeasesCommand(false);
            case "haizea-show-queue" -> new ListLeasesCommand(true);
            case "haizea-list-hosts" -> new ListHostsCommand();
            case "haizea-show-lease" -> new ShowLeaseCommand();
            case "haizea-reboot-lease" -> new RebootLeaseCommand();
            case "haizea-lease-disks" -> new LeaseDisksCommand();
            case "haizea-unclaimed-disks" -> new UnclaimedDisksCommand();

            case "haizea-list-images" -> new ListImagesCommand();
            case "haizea-delete-image" -> new DeleteImageCommand();
            case "haizea-update-lease" -> new UpdateLeaseCommand();
            case "haizea-find-slot" -> new FindSlotCommand();
            case "haizea-usage" -> new UsageCommand();
            case "haizea-maintenance" -> new MaintenanceCommand();
            case "haizea-watch-events" -> new WatchEventsCommand();
            case "haizea-token" -> new TokenCommand();
            case "haizea-backup" -> new BackupCommand();
            case "haizea-restore" -> new RestoreCommand();

            case "haizea-benchmark" -> new BenchmarkCommand();
            case "haizea-experiment" -> new ExperimentCommand();
            default -> throw new InputException("there is no such command");
        };
    }
}
