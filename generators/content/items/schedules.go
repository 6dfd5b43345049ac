package items

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

func checkSchedule(c *catalog, o *object) {
	if rule := o.text("rrule"); rule != "" && !flux.HasVariable(rule) {
		if err := checkRecurrence(rule); err != nil {
			o.at("rrule").errorf("%s", err)
		}
		o.at("rrule").checkTimeZone(rule)
	}
	checkPrompts(c, o)
}

var (
	start   = pattern.New(`^DTSTART(;[^:]+)?:(\d{8}T\d+)(Z?)$`)
	weekday = pattern.New(`^[+-]?\d*(MO|TU|WE|TH|FR|SA|SU)(\([+-]?\d+\))?$`)
	numbers = pattern.New(`^[+-]?\d+(,[+-]?\d+)*$`)
	// With a digit, a zone may be an offset or a POSIX rule.
	namedZone = pattern.New(`DTSTART\S*;TZID=([^\d\s:;]+):`)
)

// checkTimeZone only warns, since an image may have a zone that is newer than our list.
func (p place) checkTimeZone(rule string) {
	if match := namedZone().FindStringSubmatch(rule); match != nil && !slices.Contains(facts().TimeZones, match[1]) {
		p.warnf(diag.ContentNearMiss, "has the unknown time zone %s, which AWX would refuse%s", match[1],
			cmp.Or(suggest.Hint(match[1], facts().TimeZones), "; write one such as Europe/Berlin"))
	}
}

// checkRecurrence knows the part of RFC 5545 that AWX takes.
func checkRecurrence(text string) error {
	starts, rules := 0, 0
	for line := range strings.FieldsSeq(text) {
		var err error
		switch name, parts, _ := strings.Cut(strings.ToUpper(line), ":"); {
		case strings.HasPrefix(name, "DTSTART"):
			starts++
			err = checkStart(line)
		case name == "RRULE":
			rules++
			err = checkRule(parts)
		case name == "EXRULE":
			err = checkRule(parts)
		case strings.HasPrefix(name, "EXDATE;") || strings.HasPrefix(name, "RDATE;") || strings.HasPrefix(name, "FREQ="): // AWX overlooks these
		default:
			err = fmt.Errorf("has %s, and AWX takes only DTSTART, RRULE and EXRULE, with a space between them and none within", name)
		}
		if err != nil {
			return err
		}
	}
	if starts != 1 || rules == 0 {
		return errors.New("must have one DTSTART and an RRULE, as in DTSTART:20250101T030000Z RRULE:FREQ=DAILY;INTERVAL=1")
	}
	return nil
}

func checkStart(line string) error {
	match := start().FindStringSubmatch(line)
	switch {
	case match == nil || !isTime(match[2]):
		return errors.New("has a DTSTART that is no date and time; write one such as DTSTART:20250101T030000Z")
	case strings.Contains(match[1], "TZID=") == (match[3] == "Z"):
		return errors.New("must give DTSTART one time zone; end it with Z for UTC, or write DTSTART;TZID=Europe/Berlin:20250101T030000")
	default:
		return nil
	}
}

func isTime(text string) bool {
	return slices.ContainsFunc([]string{"20060102T150405", "20060102T1504", "20060102T15"}, func(layout string) bool {
		_, err := time.Parse(layout, strings.TrimSuffix(text, "Z"))
		return err == nil
	})
}

func checkRule(rule string) error {
	parts := map[string]string{}
	for part := range strings.SplitSeq(rule, ";") {
		name, value, _ := strings.Cut(part, "=")
		if !isRulePart(name, value) {
			return fmt.Errorf("has %q, which AWX cannot read; write parts such as FREQ=WEEKLY;INTERVAL=1;BYDAY=MO,FR;UNTIL=20300101T000000Z, with no ; at the end", part)
		}
		if !isInRange(name, value) {
			return fmt.Errorf("has %q, which is out of range; correct the number", part)
		}
		parts[name] = value
	}
	count, _ := strconv.Atoi(parts["COUNT"])
	switch {
	case parts["FREQ"] == "" || parts["INTERVAL"] == "":
		return errors.New("must have FREQ and INTERVAL in each rule, as in FREQ=DAILY;INTERVAL=1")
	case parts["FREQ"] == "SECONDLY":
		return errors.New("has FREQ=SECONDLY, which AWX refuses; use MINUTELY")
	case strings.IndexAny(parts["BYDAY"], "0123456789") == 0:
		return errors.New("has a number in BYDAY, which AWX refuses; for the first Monday write BYDAY=MO;BYSETPOS=1")
	case parts["COUNT"] != "" && parts["UNTIL"] != "":
		return errors.New("has both COUNT and UNTIL; keep one")
	case count > 999:
		return errors.New("has a COUNT above 999, which AWX refuses; use UNTIL")
	default:
		return nil
	}
}

func isRulePart(name, value string) bool {
	switch name {
	case "FREQ":
		return slices.Contains([]string{"YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY", "MINUTELY", "SECONDLY"}, value)
	case "INTERVAL", "COUNT", "BYSETPOS", "BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYHOUR", "BYMINUTE", "BYSECOND", "BYEASTER":
		return numbers.MatchString(value)
	case "BYDAY", "BYWEEKDAY", "WKST":
		return !slices.ContainsFunc(strings.Split(value, ","), func(day string) bool { return !weekday.MatchString(day) })
	case "UNTIL":
		return isTime(value)
	default:
		return false
	}
}

// isInRange knows the numbers with which a rule is refused, or never reaches its next run.
func isInRange(name, value string) bool {
	limits, isLimited := map[string][2]int{
		"INTERVAL": {1, math.MaxInt}, "BYMONTH": {1, 12}, "BYMONTHDAY": {-31, 31}, "BYHOUR": {0, 23}, "BYMINUTE": {0, 59}, "BYSECOND": {0, 59},
	}[name]
	return !isLimited || !slices.ContainsFunc(strings.Split(value, ","), func(text string) bool {
		number, _ := strconv.Atoi(text) // too long a one gives the nearest
		return number < limits[0] || number > limits[1]
	})
}
