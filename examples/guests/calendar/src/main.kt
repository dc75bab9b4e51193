// Finds dates such as "four days after each month's second Tuesday", where Terraform's `timeadd` knows only hours.
// A plain guest, in Kotlin.

import kotlinx.datetime.*
import kotlinx.serialization.*
import kotlinx.serialization.json.*

const val SCHEMA = """{
  "name": "calendar",
  "version": "0.1.0",
  "data_sources": {
    "calendar_monthly": {
      "description": "The next dates of a monthly event, such as a maintenance window.",
      "attributes": {
        "from": {"type": "string", "required": true, "examples": ["2027-01-01", "2028-02-29"],
          "description": "The earliest date."},
        "weekday": {"type": "string", "required": true,
          "one_of": ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
          "description": "The day of the week to count from."},
        "week": {"type": "number", "default": 1, "one_of": [1, 2, 3, 4, -1],
          "description": "Which such day of the month, where -1 is the last."},
        "days_after": {"type": "number", "default": 0, "whole": true, "min": 0, "max": 27,
          "description": "How many days after that day the event is."},
        "except": {"type": ["set", "string"], "default": [], "examples": [["2027-12-18"]],
          "description": "Dates on which the event is called off."},
        "length": {"type": "number", "default": 12, "whole": true, "min": 1, "max": 1200,
          "description": "How many dates to give."},
        "dates": {"type": ["list", "string"], "computed": true,
          "description": "The dates, the earliest first."}
      }
    }
  }
}"""

@Serializable
class Request(val call: String, val arguments: Monthly? = null)

@Serializable
class Monthly(
    val from: String,
    val weekday: String,
    val week: Int,
    @SerialName("days_after") val daysAfter: Int,
    val except: List<String?>,
    val length: Int,
)

@Serializable
class Answer(val value: Map<String, List<LocalDate>>? = null, val error: Problem? = null)

@Serializable
class Problem(val summary: String, val path: List<String>)

class Refusal(val problem: Problem) : Exception()

fun date(text: String?, attribute: String): LocalDate =
    text?.takeIf { it.length == 10 }?.let { LocalDate.parseOrNull(it) }
        ?: throw Refusal(Problem("${JsonPrimitive(text)} is not a date such as 2027-01-31", listOf(attribute)))

fun Monthly.dateIn(month: YearMonth): LocalDate {
    val day = DayOfWeek.valueOf(weekday.uppercase())
    val candidates = month.days.filter { it.dayOfWeek == day }
    return (if (week == -1) candidates.last() else candidates[week - 1]) + DatePeriod(days = daysAfter)
}

fun Monthly.dates(): List<LocalDate> {
    val earliest = date(from, "from")
    val calledOff = except.map { date(it, "except") }.toSet()
    // `days_after` can carry the event of the month before into this one.
    return generateSequence(earliest.yearMonth.minusMonth()) { it.plusMonth() }
        .map { dateIn(it) }
        .filter { it >= earliest && it !in calledOff }
        .take(length)
        .toList()
}

fun main() {
    val json = Json { ignoreUnknownKeys = true }
    val request = json.decodeFromString<Request>(readStdin())
    if (request.call == "describe") return println(SCHEMA)
    val answer = try {
        Answer(value = mapOf("dates" to request.arguments!!.dates()))
    } catch (refusal: Refusal) {
        Answer(error = refusal.problem)
    }
    println(json.encodeToString(answer))
}
