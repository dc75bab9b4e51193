// What kotlinx-datetime asks of a platform. A guest has no files, and so no database of time zones.
package kotlinx.datetime.internal

import kotlinx.datetime.IllegalTimeZoneException
import kotlinx.datetime.TimeZone

internal actual fun timeZoneById(zoneId: String): TimeZone = throw IllegalTimeZoneException(zoneId)

internal actual fun getAvailableZoneIds(): Set<String> = setOf("UTC")

internal actual fun currentSystemDefaultZone(): Pair<String, TimeZone?> = "UTC" to TimeZone.UTC
