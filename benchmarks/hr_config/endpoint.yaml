url: http://127.0.0.1:18702/api/chat?model=hr
headers: {Authorization: "Bearer {{token}}"}
body:
  id: "{{session}}"
  messages: ["{{earlier_turns}}", {role: user, parts: [{type: text, text: "{{prompt}}"}]}]
protocol: vercel-5
login:
  url: /login
  body: {username: "${HR_USER}", password: "${HR_PASSWORD}"}
  capture: {token: access_token}
