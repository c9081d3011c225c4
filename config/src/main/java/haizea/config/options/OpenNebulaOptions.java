package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;

/** The options of {@code [opennebula]}. */
public final class OpenNebulaOptions {
    static final Section SECTION = new Section("opennebula");

    public static final Option<String> HOST = SECTION.declare(
            "host", Type.TEXT, null, "Where `oned` runs, or its whole URL. Default: `$ONE_XMLRPC`, or `localhost`.");
    public static final Option<Long> PORT = SECTION.declare("port", Type.whole(1, 65_535), "2633", "Its port.");
    public static final Option<Boolean> TERMINATE = SECTION.declare(
            "at-lease-end",
            new Choices<Boolean>().add("undeploy", false).add("terminate", true).one(),
            "undeploy",
            "`undeploy` keeps a VM's disks; `terminate` deletes the VM, as Haizea does.");
    public static final Option<Long> GROUP_QUIET = SECTION.declare(
            "group-quiet-period",
            Type.SECONDS,
            "10",
            "A group without `group_size` is complete when no VM has joined it for this long.");
    public static final Option<Boolean> STOP_WHEN_IDLE = SECTION.declare(
            "stop-when-no-more-leases", Type.BOOLEAN, "no", "Stop the server once all leases have finished.");
    public static final Option<Boolean> DRY_RUN = SECTION.declare(
            "dry-run", Type.BOOLEAN, "no", "Log what would become of the waiting VMs, change nothing, and exit.");

    private OpenNebulaOptions() {}
}
