package dev.benchline.core.result;

import dev.benchline.core.Internal;
import dev.benchline.core.plugin.Format;
import java.util.List;

/** A format of results that is spread over a folder, whose files mean nothing one by one. */
@Internal
public interface FolderFormat extends Format<List<Run>> {}
