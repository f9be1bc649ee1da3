# The wording of the questions that suites/agent/questions.py works out. {rows} is a list of `row`.
invoice:
  ask: "An invoice has these lines:\n{rows}\nWhat is its total, in euros?"
  row: "- {count} {item} at {price} euros each"
  names: [lamps, chairs, kettles, shelves, mirrors, towels, rugs, clocks]
stock:
  ask: "A warehouse began the week with {start} pallets. Then:\n{rows}\nHow many pallets does it hold now?"
  arrived: "- {count} pallets arrived"
  left: "- {count} pallets were shipped out"
timesheet:
  ask: "A technician's timesheet shows this time on site:\n{rows}\nHow many minutes is that altogether?"
  row: "- from {start} to {end}"
weights:
  ask: "A freight form lists these weights:\n{rows}\nWhat does the whole load weigh, in grams?"
  row: "- {count} {unit}"
  grams: {kilograms: 1000, grams: 1, metric tonnes: 1000000}
code:
  ask: "Trace this Python script by hand:\n\nx = {start}\n{rows}\nprint(x)\n\nWhich number does it print?"
  row: "x = x {sign} {number}"
job-order:
  ask: "Tonight {count} batch jobs run one at a time.\n{rows}\nCounting the first job as 1, at which position does {job} run?"
  row: "- {later} runs straight after {earlier}"
  names: [backup, billing, cleanup, export, indexing, payroll, reports, sync, upload]
dates:
  ask: A permit was issued on {start} and expired on {end}. How many days after its issue did it expire?
  months: [January, February, March, April, May, June, July, August, September, October, November, December]
discounts:
  ask: "A quote starts at {price} dollars. Each discount comes off the price as it then stands:\n{rows}\nWhat is the final price, in dollars?"
  row: "- {percent}% off"
packing:
  ask: "A carton takes up to {size} jars, and orders never share a carton.\n{rows}\nHow many cartons must the packer use?"
  row: "- an order for {count} jars"
server-log:
  ask: "A web server logged these status codes:\n{rows}\nHow many of the requests had a status of 500 or above?"
  fine: [200, 201, 204, 301, 404, 429]
  faulty: [500, 502, 503, 504]
tariff:
  ask: "A workshop used {used} units of electricity. Its tariff is:\n{rows}\nWhat is the charge, in cents?"
  row: "- {price} cents a unit for the {which} {count} units"
  last: "- {price} cents for each unit after that"
  which: [first, next, next]
  flat: "- {price} cents for each unit"
project:
  ask: "On a building site, trades work side by side unless one must wait for another to finish.\n{rows}\nWhat is the least number of days for the whole project?"
  row: "- {trade} takes {days} days"
  waits: "- {trade} takes {days} days, and waits for {others}"
  and: " and "
  names: [digging, framing, roofing, wiring, plumbing, glazing, plastering, tiling, painting, fencing]
