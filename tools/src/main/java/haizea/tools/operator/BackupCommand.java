package haizea.tools.operator;

import haizea.config.Console;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.server.Backups;
import haizea.server.store.StoreException;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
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
        return "Copies a server's store, tokens and private images to a new folder. The server may be running.";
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
        Backups backups = new Backups(ConfigurationFlag.orDefaults(line, console));
        Path target = Values.path(line.getArgList().get(0));
        try {
            console.out()
                    .println("Copied " + describe(backups.take(target)) + ", from " + backups.store() + " to " + target
                            + ".");
        } catch (IOException e) {
            throw StoreException.cannot("back it up", backups.store(), e);
        }
        return 0;
    }

    static String describe(Backups.Contents backup) {
        return Words.count(backup.store().nextId() - 1L, "lease") + ", "
                + backup.store().live().size() + " unfinished" + (backup.hasTokens() ? ", the tokens" : "")
                + (backup.images() > 0 ? ", " + Words.count(backup.images(), "private image") : "");
    }
}
