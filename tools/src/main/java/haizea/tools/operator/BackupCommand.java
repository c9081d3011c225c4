package haizea.tools.operator;

import haizea.config.Console;
import haizea.config.InputException;
import haizea.config.Values;
import haizea.config.Words;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.server.ServerSetup;
import haizea.server.store.Backup;
import haizea.server.store.Snapshot;
import haizea.tools.Command;
import haizea.tools.Flags;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-backup}. */
public final class BackupCommand implements Command {
    @Override
    public String synopsis() {
        return "[-c FILE] NEW-FOLDER";
    }

    @Override
    public String purpose() {
        return "Copies a server's store to a new folder and verifies the copy. The server may be running.";
    }

    @Override
    public Flags flags() {
        return ConfigurationFlag.flags();
    }

    @Override
    public int run(CommandLine line, Console console) {
        if (line.getArgList().size() != 1) {
            throw new InputException("give one folder to make; see --help");
        }
        Configuration config = ConfigurationFlag.orDefaults(line, console);
        Path store = ServerSetup.storeFolder(config)
                .orElseThrow(() ->
                        config.problem(Options.PERSISTENCE_FILE, "persistence-file is none, so there is no store"));
        Path target = Values.path(line.getArgList().get(0));
        try {
            Snapshot copy = Backup.copy(store, target);
            console.out()
                    .println("Copied " + Words.count(copy.nextId() - 1L, "lease") + ", "
                            + copy.live().size() + " unfinished, from " + store + " to " + target + ".");
        } catch (IOException e) {
            throw InputException.cannot("back it up", store, e);
        }
        return 0;
    }
}
